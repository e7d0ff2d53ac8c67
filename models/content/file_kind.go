package content

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/sluice/models"
	"example.com/sluice/models/content/internal/mediafile"
	"example.com/sluice/models/i18n"
	"example.com/sluice/models/internal/blob"
)

// kindRule is what Telegram takes as one kind of media.
type kindRule struct {
	kind MediaKind
	// contentTypes is nil if any will do.
	contentTypes []string
	// refusal is what a file of another type is told.
	refusal i18n.Text
}

// kindRules are in order of preference, for a file that comes without a kind.
var kindRules = []kindRule{
	{MediaPhoto, []string{mediafile.JPEG, mediafile.PNG, mediafile.WebP}, i18n.T("Telegram takes only JPEG, PNG or WebP as a photo, and a document of any format.")},
	{MediaVideo, []string{mediafile.MP4}, i18n.T("Telegram takes only MP4 as a video, and a document of any format.")},
	{MediaAnimation, []string{mediafile.GIF, mediafile.MP4}, i18n.T("Telegram takes only GIF or MP4 as an animation, and a document of any format.")},
	{MediaDocument, nil, i18n.Text{}},
}

func (r kindRule) takes(contentType string) bool {
	return r.contentTypes == nil || slices.Contains(r.contentTypes, contentType)
}

// UsualKind is the kind that the file gets when nobody names one.
func (f File) UsualKind() MediaKind {
	return kindRules[slices.IndexFunc(kindRules, func(r kindRule) bool { return r.takes(f.ContentType) })].kind
}

// formatNames has the formats that people know by another name than their content type's.
var formatNames = map[string]string{
	"video/quicktime": "QuickTime (.mov)", "video/matroska": "Matroska (.mkv)", "video/x-matroska": "Matroska (.mkv)",
	"video/x-msvideo": "AVI", "video/x-ms-asf": "Windows Media", "video/webm": "WebM",
	"image/svg+xml": "SVG", "image/vnd.adobe.photoshop": "Photoshop",
}

// whyOnlyDocument says why a picture, film or sound can only be a document, and what to do. It is zero for other files.
func (f File) whyOnlyDocument() i18n.Text {
	const ffmpeg = "ffmpeg -i FILE -c:v libx264 -pix_fmt yuv420p -c:a aac video.mp4"
	family, format, _ := strings.Cut(f.ContentType, "/")
	format = cmp.Or(formatNames[f.ContentType], strings.ToUpper(strings.TrimPrefix(format, "x-")))
	switch {
	case f.UsualKind() != MediaDocument:
		return i18n.Text{}
	case family == "image":
		return i18n.T("Telegram cannot show this %s picture as a photo. Convert it: open it in a picture viewer, and export it as JPEG or PNG.", format)
	case family == "video":
		return i18n.T("Telegram cannot be relied on to play this %s file as a video. Export it as MP4 with H.264, or convert it: %s", format, ffmpeg)
	case f.ContentType == mediafile.MP4Other:
		return i18n.T("This file has no video track that Telegram plays. Export it as MP4 with H.264, or convert it: %s", ffmpeg)
	case family == "audio":
		return i18n.T("This file holds only audio, so it cannot go as a video. To make it one, add a picture in a video editor and export it as MP4.")
	}
	return i18n.Text{}
}

// annotate sets the note, which follows from the stored fields.
func (f *File) annotate() {
	if why := f.whyOnlyDocument(); !why.IsZero() {
		f.Note = i18n.Sentences(i18n.T("It goes as a document."), why)
	}
	if sent := f.SentName(); f.Kind == MediaDocument && sent != f.Name {
		f.Note = i18n.Sentences(f.Note, i18n.T("Telegram shortens long names and drops some characters, so readers get it as “%s”.", sent))
	}
}

// identify fills in what a new file's data says of it, and refuses what Telegram would not take as its kind.
func (f *File) identify(data *io.SectionReader) error {
	if f.Size == 0 {
		return models.Invalid("file", "The file is empty.")
	}
	info, damage := mediafile.Inspect(data)
	if _, unread := errors.AsType[*blob.ReadError](damage); unread {
		return damage
	}
	f.ContentType, f.Dimensions = info.ContentType, dimensionsOf(info)
	f.Kind = cmp.Or(f.Kind, f.UsualKind())
	f.Name = f.completeName()
	f.annotate()

	rule := kindRules[slices.IndexFunc(kindRules, func(r kindRule) bool { return r.kind == f.Kind })]
	switch {
	case f.Kind == MediaDocument:
		return nil
	case !rule.takes(f.ContentType):
		advice := f.whyOnlyDocument()
		if advice.IsZero() {
			advice = i18n.T("Convert this file, or send it as a document.")
		}
		return models.Invalid("file", "%s %s", rule.refusal, advice)
	case f.Kind == MediaPhoto && f.Size > maxPhotoBytes:
		return models.Refuse(models.CodeTooLarge, "The photo is over Telegram's limit of %d MB. Make it smaller, or send it as a document.", maxPhotoBytes>>20)
	case damage != nil:
		return errDamagedFile
	case f.Kind == MediaPhoto:
		return checkPhoto(info)
	}
	return nil
}

var errDamagedFile = models.Invalid("file", "The file is damaged: part of it is missing or broken. Download or export it again.")

func checkPhoto(size mediafile.Info) error {
	switch long, short := max(size.Width, size.Height), min(size.Width, size.Height); {
	case short == 0:
		return errDamagedFile
	case long+short > maxPhotoSides:
		return models.Invalid("file", "The photo is %d × %d pixels, and Telegram's limit for width plus height is %d. Scale it down, or send it as a document.", size.Width, size.Height, maxPhotoSides)
	case long > short*maxPhotoRatio:
		return models.Invalid("file", "The photo is %d × %d pixels, and Telegram takes none that is over %d times as long as it is wide. Crop it, or send it as a document.", size.Width, size.Height, maxPhotoRatio)
	}
	return nil
}
