package telegram

import (
	"mime/multipart"
	"slices"

	"github.com/PaulSonOfLars/gotgbot/v2"

	"example.com/sluice/models/content"
	"example.com/sluice/models/outbox"
)

func inputFile(file outbox.File) gotgbot.InputFileOrString {
	if file.RemoteID != "" {
		return gotgbot.InputFileByID(file.RemoteID)
	}
	return gotgbot.InputFileByReader(file.Name, file.Open())
}

func inputCover(video outbox.File) gotgbot.InputFileOrString {
	if video.Cover == nil {
		return nil
	}
	return inputFile(*video.Cover)
}

func inputMedia(kind content.MediaKind, file outbox.File, caption string) gotgbot.InputMedia {
	switch media := inputFile(file); kind {
	case content.MediaPhoto:
		return gotgbot.InputMediaPhoto{Media: media, Caption: caption, ParseMode: parseMode}
	case content.MediaVideo:
		video := gotgbot.InputMediaVideo{
			Media: media, Caption: caption, ParseMode: parseMode, SupportsStreaming: true,
			Width: file.Width, Height: file.Height, Duration: file.Duration,
		}
		if file.Cover == nil {
			return video
		}
		if video.Cover = file.Cover.RemoteID; video.Cover != "" {
			return video
		}
		return &videoWithNewCover{InputMediaVideo: video, cover: inputCover(file)}
	case content.MediaAnimation:
		return gotgbot.InputMediaAnimation{
			Media: media, Caption: caption, ParseMode: parseMode,
			Width: file.Width, Height: file.Height, Duration: file.Duration,
		}
	case content.MediaDocument:
		return gotgbot.InputMediaDocument{Media: media, Caption: caption, ParseMode: parseMode, DisableContentTypeDetection: true}
	}
	return nil // content.Compile lets no other kind through.
}

// videoWithNewCover uploads a cover, which gotgbot's own type can only name.
type videoWithNewCover struct {
	gotgbot.InputMediaVideo
	cover gotgbot.InputFileOrString
}

func (v *videoWithNewCover) Attach(name string, w *multipart.Writer) error {
	if err := v.InputMediaVideo.Attach(name, w); err != nil {
		return err
	}
	v.Cover = "attach://" + name + "-cover"
	return v.cover.Attach(name+"-cover", w)
}

// measured returns the files with all their dimensions. The jobs of one claim share theirs, so it changes a copy.
func measured(files []outbox.File) (_ []outbox.File, err error) {
	files = slices.Clone(files)
	for i, file := range files {
		if file.Measure == nil {
			continue
		}
		if files[i].Dimensions, err = file.Measure(); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// coverIDs has an id for each file that has a cover, which is empty if the answer shows none.
func coverIDs(files []outbox.File, x exchange, want shape) (ids []string) {
	if !slices.ContainsFunc(files, func(file outbox.File) bool { return file.Cover != nil }) {
		return nil
	}
	messages := readAnswer(x).messages(want)
	for i, file := range files[:min(len(files), len(messages))] {
		if file.Cover != nil {
			ids = append(ids, largest(messages[i].Video.Cover))
		}
	}
	return ids
}
