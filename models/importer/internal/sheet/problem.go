package sheet

import "example.com/sluice/models/i18n"

// ProblemKind is why a row cannot be trusted.
type ProblemKind uint8

// The kinds.
const (
	NoProblem ProblemKind = iota
	RowTooLong
	QuoteNeverClosed
	QuotedRowTooLong
	QuoteSwallowsRows
	ItemBroken
	ItemEmpty
	// SumOfIDs is set by the caller, who knows which column holds the ids.
	SumOfIDs
)

// Problem is a code and not a text, so that a Row stays small and a RowStore can encode it.
type Problem struct {
	Kind ProblemKind
	// FirstLine and LastLine are the lines that quotation marks make one row.
	FirstLine, LastLine int64
}

// Text says what is wrong with the row.
func (p Problem) Text() i18n.Text {
	switch p.Kind {
	case RowTooLong:
		return i18n.T("The row is longer than the limit of 64 KB.")
	case QuoteNeverClosed:
		return i18n.T("A quotation mark opens a cell and is never closed.")
	case QuotedRowTooLong:
		return i18n.T("Quotation marks make lines %d to %d one row, which is longer than the limit of 64 KB or badly quoted. If they are separate rows, remove the marks.", p.FirstLine, p.LastLine)
	case QuoteSwallowsRows:
		return i18n.T("Quotation marks make lines %d to %d one row, and would swallow what looks like other rows. If they are separate rows, remove the marks. If they are one, take out its line breaks or save the file as xlsx.", p.FirstLine, p.LastLine)
	case ItemBroken:
		return i18n.T("This is not one whole JSON value, or it has a key twice.")
	case ItemEmpty:
		return i18n.T("The item is empty.")
	case SumOfIDs:
		return i18n.T("This number is the sum of the ids above it, so it looks like a total. If it is a chat, import it on its own.")
	case NoProblem:
	}
	return i18n.Text{}
}
