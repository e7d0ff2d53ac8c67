package content

// Telegram's limits. Lengths count code points of the visible, trimmed text.
const (
	MaxTextLength    = 4096
	MaxCaptionLength = 1024
	maxMarkupBytes   = 32768
	MaxAlbumItems    = 10
	MaxButtonsPerRow = 12
	maxButtons       = 100

	maxCallbackBytes = 64
	// maxFormats is how many formatted stretches keep their formatting.
	maxFormats = 100
	// Telegram does not publish the room it has for a message's link addresses
	// or for its buttons. Its users report about this much.
	maxLinkBytes     = 9500
	maxKeyboardBytes = 9500
)

// Sluice's own limits, in code points where they are lengths.
const (
	maxVariants             = 50
	maxButtonLabelLength    = 128
	maxButtonURLLength      = 2048
	maxAnswerKeyLength      = 64
	maxAttributeValueLength = 256
	// MaxCellLength is that of the longest cell of a sheet that a message can show.
	MaxCellLength = 2048

	maxNameLength     = 64
	maxUsernameLength = 32
	maxFallbackLength = 256
	maxNesting        = 100
	maxPlaceholders   = 100
)

// Telegram's limits on files, and Sluice's on their names.
const (
	MaxFileBytes      = 50 << 20
	maxPhotoBytes     = 10 << 20
	maxPhotoSides     = 10000
	maxPhotoRatio     = 20
	maxFileNameLength = 255
)
