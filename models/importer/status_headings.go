package importer

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/sluice/models"
)

// headingHint is what a heading says of its column.
type headingHint struct {
	// yes and no are what those flags mean. They are empty under a heading such as "status".
	yes, no Meaning
	// related says that the heading has a word about leaving, and sure that it has no other.
	related, sure bool
	// insists says that the column tells who left, whatever its values.
	insists bool
	// foreign says that it is about something else, such as email or an order.
	foreign bool
}

// headingWords matches whole words of a heading, also within "isblocked" or
// "stoppedat". Chinese and Japanese have no spaces, so theirs match anywhere.
func headingWords(spaced, unspaced string) *regexp.Regexp {
	whole := ` (?:is|has)?(?:` + strings.Join(strings.Fields(spaced), "|") + `)(?:at|on|date)? `
	pattern := strings.Join(append([]string{whole}, strings.Fields(unspaced)...), "|")
	return regexp.MustCompile(strings.ReplaceAll(pattern, "~", " ?"))
}

// headingTerms are tried in order. A "~" is a space that may be left out.
var headingTerms = []struct {
	words   *regexp.Regexp
	yes, no Meaning
	// plain words say the same among any others. "left" does not, in "days left".
	plain bool
}{
	{headingWords(`un~sub(?:s|bed|scri\pL+)? opt(?:ed)?~outs? (?:do~not|don~t)~(?:contact|message|send|notify|write) dnc отпис\pL*`,
		`退订 退訂 取消订阅 取消訂閱 取消关注 取关 配信停止 配信解除 配信拒否 受信拒否 購読解除 購読停止 登録解除 オプトアウト`), MeansLeft, MeansStays, true},
	{headingWords(`(?:bot|user)?blocked(?:bot|byuser)? kicked (?:за)?блокир\pL*`, `拉黑 屏蔽 封锁 封鎖`), MeansBlocked, MeansStays, true},
	{headingWords(`block ban banned black~list(?:ed)? блок бан забанен\pL? черн\pL+~спис\pL+`, `封禁 阻止 黑名单 ブロック`), MeansBlocked, MeansStays, false},
	{headingWords(`unreachable undeliverable deactivated dead недоступен`, `注销 不達`), MeansUnreachable, MeansStays, false},
	{headingWords(`left leave stop(?:ped)? quit inactive disabled deleted removed muted suppressed revoked withdrawn churned
		стоп ушел вышел покинул отказ\pL* неактив\pL+ отключ\pL+ удален\pL* не~писать не~беспокоить`,
		`退出 离开 停用 禁用 删除 退会 解約 解除 停止 無効 配信不可 削除`), MeansLeft, MeansStays, false},
	{headingWords(`reachable deliverable unblocked alive allows~write~to~pm доступен`, ``), MeansStays, MeansBlocked, false},
	{headingWords(`subscribed? subscriber opt(?:ed)?~in consent(?:ed)? подписан\pL? подписал\pL+ подписчик согласие согласен`,
		`同意 オプトイン 配信許可 配信希望 配信可否 配信可 購読 订阅 訂閱`), MeansStays, MeansLeft, true},
	{headingWords(`active enabled subscriptions? newsletters? notifications? notify mailings? marketing broadcasts? contactable
		(?:can|may|ok~to|allows?|accepts?|receives?|wants?)~(?:messages?|contact|send|write|receive|news|updates)
		актив(?:ен|на|но|ный|ная) подписк\pL рассылк\pL уведомления`,
		`活跃 有效 启用 关注 接收 通知 有効 アクティブ 配信 受信`), MeansStays, MeansLeft, false},
}

var (
	statusWords = headingWords(`(?:user|chat|bot|sub|member|subscription)?status статус`, `状态 狀態 ステータス 状態 状況`)
	// A state may as well be Texas.
	stateWords = headingWords(`state membership состояние`, ``)
	// These may be said of a subscription, or of anything else.
	vagueWords = headingWords(`cancell?ed paused archived`, ``)
	dateWords  = regexp.MustCompile(` (at|on|date|time|since|дата|когда) |时间|日期|日`)
	negations  = headingWords(`not no non never off не без`, `未 非 不`)
	fillers    = headingWords(`is has was did the a by to of for from at on date time timestamp ts since when flag reason yn y n still currently current
		user users bot chat tg telegram account member contact us all our given accepts? allows? allowed can receives? wants? gets? sends? messages? news updates
		subscriber subscriptions? subscribed newsletters? notifications? mailings? marketing broadcasts? consent active enabled
		дата время когда причина ли от на в из бот бота ботом пользовател\pL+ подписчик\pL? подписк\pL рассылк\pL уведомлени\pL получа\pL+`,
		`是否 已 被 时间 時間 日期 原因 用户 机器人 账号 消息 日時 日付 日 フラグ 有無 済み 済 中 理由 ユーザー ボット 会員 設定 设置 の`)
	foreignWords = headingWords(`e~mails? mail sms phone whatsapp viber push card payments? billing orders? invoice shipping plan premium paid trial
		marital kyc url link token count days has~(?:active~)?subscription почт\pL+ смс заказ\pL* оплат\pL+ карт\pL тариф\pL* доставк\pL`,
		`邮件 短信 订单 支付 メール 注文 支払 配送`)
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
)

// hintOf reads a heading in any of the languages that the bot speaks.
func hintOf(heading string) (s headingHint) {
	words := models.NameFromHeading(camelHump.ReplaceAllString(norm.NFKC.String(heading), "$1 $2"))
	rest := " " + strings.NewReplacer("_", " ", "ё", "е").Replace(words) + " "
	take := func(words *regexp.Regexp) (found bool) {
		for words.MatchString(rest) {
			rest, found = words.ReplaceAllString(rest, " "), true
		}
		return found
	}
	if foreignWords.MatchString(rest) {
		return headingHint{foreign: true}
	}
	dated, plain := dateWords.MatchString(rest), false
	for _, term := range headingTerms {
		if take(term.words) {
			s.yes, s.no, plain = term.yes, term.no, term.plain
			break
		}
	}
	vague := s.yes == "" && take(vagueWords)
	status, state, negated := take(statusWords), take(stateWords), take(negations)
	take(fillers)
	s.sure = strings.TrimSpace(rest) == ""
	if negated {
		s.yes, s.no = s.no, s.yes
	}
	switch {
	case vague:
		s = headingHint{yes: MeansLeft, no: MeansStays, related: s.sure && !negated}
	case s.yes == "":
		s.related, s.insists = s.sure && !dated && (status || state), s.sure && !dated && status
	case s.yes.leaves():
		s.related, s.insists = s.sure || plain, s.sure && (plain || status || dated)
	default:
		// When someone was last active says nothing of whether they left.
		s.related, s.insists = plain || !dated, s.sure && status
	}
	if !s.related {
		return headingHint{}
	}
	return s
}
