package sheet

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

type styleSheet struct {
	Codes []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

// builtInCode is a format that a workbook names by number alone. Of a date or
// a time, only the parts that it shows matter.
func builtInCode(id int) string {
	switch {
	case id >= 14 && id <= 17, id >= 27 && id <= 31, id >= 34 && id <= 36, id >= 50 && id <= 58:
		return "y-m-d"
	case id == 18, id == 20, id == 32:
		return "h:mm"
	case id == 19, id == 21, id == 33:
		return "h:mm:ss"
	default:
		return builtInCodes[id]
	}
}

var builtInCodes = map[int]string{
	1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??", 22: "y-m-d h:mm",
	5: `"$"#,##0;("$"#,##0)`, 6: `"$"#,##0;("$"#,##0)`, 7: `"$"#,##0.00;("$"#,##0.00)`, 8: `"$"#,##0.00;("$"#,##0.00)`,
	37: "#,##0;(#,##0)", 38: "#,##0;(#,##0)", 39: "#,##0.00;(#,##0.00)", 40: "#,##0.00;(#,##0.00)",
	41: `#,##0;(#,##0);"-"`, 42: `"$"#,##0;"$"(#,##0);"$-"`, 43: `#,##0.00;(#,##0.00);"-"`, 44: `"$"#,##0.00;"$"(#,##0.00);"$-"`,
	45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0", 48: "0.00E+00",
}

// formats shows cells as a spreadsheet does, but for dates and times, which it writes as ISO 8601.
type formats struct {
	date1904 bool
	// codes has the format of each style, and byCode those that a cell has used.
	codes  []string
	byCode map[string]*format
	// easel is a workbook of one cell, since excelize formats only what is in one.
	easel  *excelize.File
	styles map[string]int
}

func newFormats(sheet styleSheet, date1904 bool) *formats {
	custom := map[int]string{}
	for _, code := range sheet.Codes {
		if len(code.Code) <= maxFormatBytes && len(custom) < maxFormats {
			custom[code.ID] = code.Code
		}
	}
	f := &formats{date1904: date1904, byCode: map[string]*format{}, easel: excelize.NewFile(), styles: map[string]int{}}
	for _, style := range sheet.Styles {
		f.codes = append(f.codes, cmp.Or(custom[style.Format], builtInCode(style.Format)))
	}
	return f
}

func (f *formats) ofStyle(index string) *format {
	code := ""
	if i, err := strconv.Atoi(cmp.Or(index, "0")); err == nil && i >= 0 && i < len(f.codes) {
		code = f.codes[i]
	}
	if f.byCode[code] == nil {
		f.byCode[code] = f.parse(code)
	}
	return f.byCode[code]
}

// draw formats a value by one section of a format. It reports false for a code that excelize does not know.
func (f *formats) draw(code string, set func(sheet, cell, value string) error, value string) (string, bool) {
	const sheet, cell = "Sheet1", "A1"
	style, known := f.styles[code]
	if !known {
		style, _ = f.easel.NewStyle(&excelize.Style{CustomNumFmt: &code}) // Style 0 leaves the value as it is.
		f.styles[code] = style
	}
	if set(sheet, cell, value) != nil || f.easel.SetCellStyle(sheet, cell, cell, style) != nil {
		return "", false
	}
	shown, err := f.easel.GetCellValue(sheet, cell)
	return shown, err == nil && shown != value
}

// format is one format code, taken apart.
type format struct {
	*formats
	// sections are for numbers, and forText for text. All are empty for General.
	sections []section
	forText  string
	// A format with a date or a time of day has no sections.
	hasDate, hasTime, hasSeconds bool
}

type section struct {
	code string
	// comparison and bound are a condition such as [<=999], if there is one.
	comparison string
	bound      float64
	// general has "@" in the place of the number, and fixed a set number of decimals.
	general, fixed bool
}

var (
	sectionShape = regexp.MustCompile(`((?:"[^"]*"|\\.|[^;])*)(?:;|$)`)
	condition    = regexp.MustCompile(`\[([<>=]+)(-?[\d.]+)\]`)
	// literals are the parts of a code that stand for no part of the value.
	literals = regexp.MustCompile(`(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|general|am/pm|a/p`)
	// spacing only aligns a column.
	spacing          = regexp.MustCompile(`("[^"]*"|\\.|\[[^\]]*\])|[_*].`)
	general          = regexp.MustCompile(`(?i)("[^"]*")|general`)
	elapsed          = regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`)
	optionalDecimals = regexp.MustCompile(`\.0*[#?]`)
)

func (f *formats) parse(code string) *format {
	parsed := &format{formats: f}
	if code == "" || code == "@" || strings.EqualFold(code, "general") {
		return parsed
	}
	parts := sectionShape.FindAllStringSubmatch(code, 4)
	if strings.HasSuffix(code, ";") {
		parts = append(parts, []string{"", ""})
	}
	for i, part := range parts {
		s := section{code: spacing.ReplaceAllString(part[1], "$1")}
		symbols := strings.ToLower(literals.ReplaceAllString(s.code, ""))
		if i == 0 && !elapsed.MatchString(s.code) {
			parsed.hasTime, parsed.hasSeconds = strings.Contains(symbols, "h"), strings.Contains(symbols, "s")
			parsed.hasDate = strings.ContainsAny(symbols, "yd") || strings.Contains(symbols, "m") && !parsed.hasTime && !parsed.hasSeconds
			if parsed.hasDate || parsed.hasTime {
				return parsed
			}
		}
		if strings.Contains(symbols, "@") || i >= 3 {
			parsed.forText = s.code
			break
		}
		if found := condition.FindStringSubmatch(s.code); found != nil {
			s.code, s.comparison = strings.Replace(s.code, found[0], "", 1), found[1]
			s.bound, _ = strconv.ParseFloat(found[2], 64) // A spreadsheet takes no other.
		}
		asText := general.ReplaceAllStringFunc(s.code, func(found string) string {
			if found[0] == '"' {
				return found
			}
			return "@"
		})
		s.code, s.general, s.fixed = asText, asText != s.code, !optionalDecimals.MatchString(symbols)
		parsed.sections = append(parsed.sections, s)
	}
	return parsed
}

// text leaves a text as it is that is too long to import anyway, since a format can repeat it many times.
func (f *format) text(text string) string {
	if f.forText == "" || f.forText == "@" || text == "" || len(text) > maxFormatBytes {
		return text
	}
	// A stand-in keeps the easel from collecting every text of the sheet.
	const standIn = "\ue000"
	if shown, ok := f.draw(f.forText, f.easel.SetCellStr, standIn); ok {
		return strings.ReplaceAll(shown, standIn, text)
	}
	return text
}

// number returns what a stored number shows as and, unless that is a date, its plain digits.
func (f *format) number(stored string) (shown, digits string) {
	value, err := strconv.ParseFloat(stored, 64)
	if err != nil || math.IsInf(value, 0) || math.IsNaN(value) {
		return stored, ""
	}
	const lastDate = 2_958_465 // 31 December 9999
	if (f.hasDate || f.hasTime) && value >= 0 && value < lastDate+1 {
		day, _ := excelize.ExcelDateToTime(math.Floor(value), f.date1904) // It refuses only what is negative.
		seconds := math.Round((value - math.Floor(value)) * 24 * 60 * 60)
		return f.moment(day.Add(time.Duration(seconds)*time.Second), value < 1 && !f.date1904), ""
	}
	digits = plainNumber(stored, value)
	s, signed := f.sectionFor(value)
	if s == nil || s.code == "0" && signed && value == math.Trunc(value) {
		return digits, digits
	}
	shown = f.magnitude(*s, strings.TrimPrefix(digits, "-"))
	if signed && value < 0 && strings.ContainsAny(shown, "123456789") {
		shown = "-" + shown
	}
	return shown, digits
}

func (f *format) magnitude(s section, digits string) string {
	switch {
	case s.code == "":
		return ""
	case s.general:
		return (&format{formats: f.formats, forText: s.code}).text(digits)
	case digits == "0":
		s.code = strings.TrimRight(s.code, "?") // These show nothing of a zero.
	}
	given := digits
	if s.fixed && strings.Contains(digits, ".") && strings.HasSuffix(digits, "5") {
		// 1.005 is a little less in binary, and a spreadsheet still rounds it up.
		value, _ := strconv.ParseFloat(digits, 64)
		given = strconv.FormatFloat(value*(1+1e-14), 'g', 15, 64)
	}
	if shown, ok := f.draw(s.code, f.easel.SetCellDefault, given); ok {
		return shown
	}
	return digits
}

// sectionFor picks the section for a value, which excelize gets wrong for zero
// and under a condition. Unless signed, the section has its own way to show a minus.
func (f *format) sectionFor(value float64) (_ *section, signed bool) {
	for i := range f.sections {
		s, last := &f.sections[i], i == len(f.sections)-1
		switch {
		case s.comparison != "":
			if sign := "<=>"[cmp.Compare(value, s.bound)+1]; strings.IndexByte(s.comparison, sign) >= 0 {
				return s, true
			}
		case i == 0 && (last || value > 0 || value == 0 && len(f.sections) == 2):
			return s, true
		case i > 0 && (last || value < 0):
			return s, i > 1 || f.sections[0].comparison != ""
		}
	}
	return nil, false
}

// plainNumber has the 15 digits that a spreadsheet keeps, so 0.1+0.2 is 0.3. A whole number keeps them all.
func plainNumber(stored string, value float64) string {
	if !strings.ContainsAny(stored, ".eE") {
		return stored
	}
	if value != math.Trunc(value) {
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 14, 64), 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// writtenDate shows a date that is stored as ISO text, as some programs write it.
func (f *format) writtenDate(stored string) string {
	at, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(stored, "Z"))
	if err != nil {
		return stored
	}
	if !f.hasDate && !f.hasTime {
		f = &format{hasDate: true, hasTime: true, hasSeconds: true}
	}
	return f.moment(at, false)
}

// moment leaves out a midnight, since programs store a plain date with one.
func (f *format) moment(at time.Time, dayless bool) string {
	clock := "15:04"
	if f.hasSeconds {
		clock = time.TimeOnly
	}
	switch {
	case !f.hasDate, dayless && at.Hour()+at.Minute()+at.Second() > 0:
		return at.Format(clock)
	case dayless:
		return "" // A formula that points at an empty cell gives day zero.
	case !f.hasTime, at.Hour()+at.Minute()+at.Second() == 0:
		return at.Format(time.DateOnly)
	default:
		return at.Format(time.DateOnly + "T" + clock)
	}
}
