package parts

import (
	"cmp"
	"context"
	"slices"

	"example.com/sluice/models/i18n"
	"example.com/sluice/models/importer"
	"example.com/sluice/views/ui"
)

// WorksheetOptions offers the sheets of a workbook.
func WorksheetOptions(layout importer.Layout) (options []ui.Option) {
	for _, name := range layout.Sheets {
		options = append(options, ui.Option{Value: name, Label: name})
	}
	return options
}

var encodings = []struct {
	name  string
	label i18n.Text
}{
	{"windows-1251", i18n.T("Cyrillic (Windows-1251)")},
	{"koi8-r", i18n.T("Cyrillic (KOI8-R)")},
	{"ibm866", i18n.T("Cyrillic (DOS 866)")},
	{"windows-1252", i18n.T("Western European (Windows-1252)")},
	{"macintosh", i18n.T("Western European (Mac)")},
	{"windows-1250", i18n.T("Central European (Windows-1250)")},
	{"windows-1257", i18n.T("Baltic (Windows-1257)")},
	{"windows-1253", i18n.T("Greek (Windows-1253)")},
	{"windows-1254", i18n.T("Turkish (Windows-1254)")},
	{"windows-1255", i18n.T("Hebrew (Windows-1255)")},
	{"windows-1256", i18n.T("Arabic and Persian (Windows-1256)")},
	{"windows-1258", i18n.T("Vietnamese (Windows-1258)")},
	{"windows-874", i18n.T("Thai (Windows-874)")},
	{"gbk", i18n.T("Simplified Chinese (GBK)")},
	{"big5", i18n.T("Traditional Chinese (Big5)")},
	{"shift_jis", i18n.T("Japanese (Shift JIS)")},
	{"euc-kr", i18n.T("Korean (EUC-KR)")},
	{"utf-8", i18n.T("UTF-8, leaving out damaged cells")},
}

// EncodingOptions offers the usual encodings of a file, and a chosen one that is not among them.
func EncodingOptions(ctx context.Context, chosen string) (options []ui.Option) {
	for _, encoding := range encodings {
		options = append(options, ui.Option{Value: encoding.name, Label: ui.Show(ctx, encoding.label)})
	}
	if slices.ContainsFunc(options, func(o ui.Option) bool { return o.Value == chosen }) {
		return options
	}
	return slices.Insert(options, 0, ui.Option{Value: chosen, Label: cmp.Or(chosen, ui.T(ctx, "Choose…"))})
}
