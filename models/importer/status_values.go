package importer

import (
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"example.com/sluice/models"
	"example.com/sluice/models/subscriber"
)

// valueKind is what a value is, whichever column it stands in.
type valueKind int

const (
	valueUnknown valueKind = iota
	valueEmpty
	valueYes
	valueNo
	// valueMark ticks a box, or crosses it out.
	valueMark
	valueDate
	// valueWord has a meaning in a column about leaving, and valuePlainWord in any column.
	valueWord
	valuePlainWord
	// valueTier sorts people who are all there.
	valueTier
)

type knownValue struct {
	kind    valueKind
	meaning Meaning
}

// knownValues is by valueKey, in the languages that the bot speaks.
var knownValues = func() map[string]knownValue {
	known := map[string]knownValue{"": {kind: valueEmpty}, anyDate: {kind: valueDate}}
	for value, words := range map[knownValue]string{
		{kind: valueYes}:  "true t 1 1.0 1.00 yes y on ✓ ✔ ✅ ☑ + ○ 〇 ◯ да д истина вкл 是 是的 真 有 开 开启 オン する はい あり 有り 済 済み",
		{kind: valueNo}:   "false f 0 0.0 0.00 no n off ☐ нет н ложь выкл 否 不是 假 无 没有 未 关 关闭 オフ しない いいえ なし 無し 無",
		{kind: valueMark}: "x х × ✗ ✘ ❌",
		{valueWord, MeansStays}: `active activated subscribed subscribe subscriber resubscribed optedin optin member administrator creator joined started
			ok enabled confirmed alive live reachable unblocked notblocked
			активен активна активно активный активная активные активирован подписан подписана подписано подписаны подписался подписалась подписчик
			включен включена включено участник незаблокирован незаблокирована разблокирован
			订阅 已订阅 订阅中 訂閱 已訂閱 活跃 活躍 正常 有效 启用 已启用 激活 已激活 关注 已关注 未退订 未屏蔽 未拉黑
			購読 購読中 購読済み 登録 登録済 登録済み 登録中 有効 アクティブ 配信中 配信可 配信希望 受信 受信中 受信する 利用中 友だち`,
		{valuePlainWord, MeansLeft}: `unsubscribed unsubscribe unsub unsubbed optedout optout donotcontact donotmessage donotsend
			отписан отписана отписано отписаны отписался отписалась отписались отписка отписавшийся отписалсяотрассылки отписаласьотрассылки
			退订 已退订 退訂 已退訂 取消订阅 已取消订阅 取消訂閱 已取消訂閱 取消关注 已取消关注 取关 已取关
			配信停止 配信停止中 配信停止済み 配信解除 配信拒否 受信拒否 購読解除 購読解除済 購読解除済み 購読停止 登録解除 登録解除済み オプトアウト`,
		{valueWord, MeansLeft}: `left stop stopped quit notsubscribed inactive notactive disabled removed deleted suppressed revoked withdrawn
			стоп остановлен ушел ушла вышел вышла покинул покинула отказ отказался отказалась неподписан неподписана
			неактивен неактивна неактивно неактивный неактивная отключен отключена отключено удален удалена
			未订阅 未訂閱 退出 已退出 离开 已离开 停止 已停止 停用 已停用 禁用 已禁用 无效 已删除
			未購読 解除 解除済 解除済み 退会 退会済 退会済み 解約 解約済み 停止中 停止済み 無効 非アクティブ 配信不可 受信しない 削除済み`,
		{valuePlainWord, MeansBlocked}: `blocked botblocked blockedbot blockedthebot blockedbyuser userblocked userblockedbot kicked botwasblockedbytheuser forbiddenbotwasblockedbytheuser
			заблокирован заблокирована заблокировано заблокировал заблокировала заблокировали заблокировалбота заблокировалабота ботзаблокирован
			拉黑 已拉黑 被拉黑 屏蔽 已屏蔽 被屏蔽 封锁 已封锁 封鎖 已封鎖 ブロック済 ブロック済み ブロック中 ブロックされた ブロックした`,
		{valueWord, MeansBlocked}:     "block ban banned blacklisted блок блокировка бан забанен забанена 封禁 已封禁 已阻止 黑名单 ブロック",
		{valueWord, MeansUnreachable}: "unreachable deactivated userisdeactivated chatnotfound bounced недоступен недоступна 无法送达 已注销 到達不可 不達",
		{valueWord, MeansSkip}:        spellingMarks.Replace(string(subscriber.StatusRemovedByImport)) + " " + spellingMarks.Replace(string(subscriber.StatusNeverSubscribed)),
		{valueTier, MeansStays}: `new regular basic standard free trial paid paying pro plus premium vip bronze silver gold platinum lead customer client user admin
			single married новый новая обычный клиент лид премиум вип 新用户 普通 会员 免费 付费 新規 一般 会員 無料 有料 ゴールド シルバー`,
	} {
		for word := range strings.FieldsSeq(words) {
			known[word] = value
		}
	}
	return known
}()

var (
	spellingMarks = strings.NewReplacer(" ", "", "_", "", "-", "", ":", "", "/", "", "\ufe0f", "", "ё", "е")
	// Programs write that there is no date as one of their first.
	noDate = regexp.MustCompile(`^(0000-00-00|0001-01-01|1899-12-3[01]|1900-01-01|1970-01-01)`)
)

// valueKey is the same for all spellings of a value, and for all dates.
func valueKey(cell string) string {
	if _, known := knownValues[cell]; known {
		return cell
	}
	// A Value keeps no more of it.
	cell = strings.TrimSpace(models.Storable(cell, subscriber.MaxQuoted))
	if noValue(cell) || models.MeansNothing(cell) || noDate.MatchString(cell) {
		return ""
	}
	if _, dated := latestMoment(cell); dated {
		return anyDate
	}
	folded := strings.ToLower(norm.NFKC.String(cell))
	if word := spellingMarks.Replace(strings.Trim(folded, ".!。'")); knownValues[word].kind > valueEmpty && folded[0] != '-' {
		return word
	}
	return strings.TrimSpace(folded)
}

var (
	unixTime   = regexp.MustCompile(`^(1\d{9})(\d{3})?(\.\d+)?$`)
	serialDay  = regexp.MustCompile(`^([45]\d{4})(\.\d+)?$`)
	yearFirst  = regexp.MustCompile(`^((?:19|20)\d\d)(?:[-/.年](\d\d?)[-/.月](\d\d?)|(0\d|1[0-2])([0-3]\d)$)`)
	yearLast   = regexp.MustCompile(`^(\d\d?)[-/.](\d\d?)[-/.]((?:19|20)\d\d|\d\d)\b`)
	monthNamed = regexp.MustCompile(`(?i)(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек).*\b((?:19|20)\d\d)\b`)
)

// latestMoment reads a date as the latest moment that it can stand for, in UTC
// unless it names a zone. Too early a one could lose to an older consent.
func latestMoment(cell string) (time.Time, bool) {
	if len(cell) < len("46387") || len(cell) > subscriber.MaxQuoted || !strings.ContainsAny(cell, "0123456789") {
		return time.Time{}, false
	}
	endOf := func(year, month, day int) time.Time {
		return time.Date(year, time.Month(month), day, 23, 59, 59, 0, time.UTC)
	}
	if found := unixTime.FindStringSubmatch(cell); found != nil {
		return time.Unix(int64(number(found[1]))+1, 0), true
	}
	if found := serialDay.FindStringSubmatch(cell); found != nil {
		return endOf(1899, 12, 30+number(found[1])), true // Spreadsheets count days from this one.
	}
	if found := yearFirst.FindStringSubmatch(cell); found != nil {
		for _, zone := range []string{"", "Z07:00", "Z07", " -0700"} {
			if at, err := time.Parse(time.DateTime+zone, strings.Replace(cell, "T", " ", 1)); err == nil {
				return at.Truncate(time.Second).Add(time.Second), true
			}
		}
		return endOf(number(found[1]), number(found[2]+found[4]), number(found[3]+found[5])), true
	}
	if found := yearLast.FindStringSubmatch(cell); found != nil {
		year, low, high := number(found[3]), min(number(found[1]), number(found[2])), max(number(found[1]), number(found[2]))
		if year < 100 {
			// 26/03/04 may begin with its year, so it is a date, but of no known day.
			return time.Time{}, true
		}
		if high > 12 {
			return endOf(year, low, high), true
		}
		return endOf(year, high, low), true
	}
	if found := monthNamed.FindStringSubmatch(cell); found != nil {
		return endOf(number(found[1]), 12, 31), true
	}
	return time.Time{}, false
}
