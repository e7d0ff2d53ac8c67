package e2e

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/require"

	"example.com/sluice/sender/simulator"
)

// scatteredChats are ids as real ones come: far apart, and in no order.
func scatteredChats(n int) []int64 {
	chats := make([]int64, n)
	for i := range chats {
		chats[i] = 200_000_011 + 7001*int64(i)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(n, func(i, j int) { chats[i], chats[j] = chats[j], chats[i] })
	return chats
}

func benchImport(b *testing.B, table *scoreboard) {
	site := newBenchSite(b)
	server := site.serve()
	c := site.openChannel(server, atLimits(0, true))
	file, err := io.ReadAll(chatsCSV(scatteredChats(million)))
	require.NoError(b, err)

	took := c.timeImport(b, topic, file)
	table.judge("Import 1,000,000 rows", "≤ 20 s", took <= 20*time.Second, "%.1f s", took.Seconds())
	again := c.timeImport(b, topic, file)
	c.api.addTopic(c.botID, "second")
	second := c.timeImport(b, "second", file)
	bare := timeBareCopy(b, site.databaseURL, file)
	table.note("… against a bare COPY of them, into a table without indexes", "%.0f times its %.2f s", took.Seconds()/bare.Seconds(), bare.Seconds())
	table.note("… the same file again", "%.1f s", again.Seconds())
	table.note("… the same file into a second topic", "%.1f s", second.Seconds())
	table.judgePeakMemory(b, "… peak memory", server)
}

// benchMirror has a night's export replace one customer in a hundred.
func benchMirror(b *testing.B, table *scoreboard) {
	const churn = million / 100
	site := newBenchSite(b)
	server := site.serve()
	c := site.openChannel(server, atLimits(0, true))
	chats := scatteredChats(million + churn)
	first, err := io.ReadAll(chatsCSV(chats[:million]))
	require.NoError(b, err)
	next, err := io.ReadAll(chatsCSV(chats[churn:]))
	require.NoError(b, err)
	added := c.timeImport(b, topic, first)

	mirror := func(file []byte) (done apiMirror, took time.Duration) {
		took = timed(func() { done = c.api.mirror(c.botID, "", bytes.NewReader(file)) })
		return done, took
	}
	cutOff, refusing := mirror(next[:bytes.LastIndexByte(next[:len(next)*4/5], '\n')+1])
	require.Equal(b, "failed", cutOff.Status)
	done, took := mirror(next)
	require.Equal(b, []int{churn, churn}, []int{done.Subscribed, done.Removed}, done.Error)
	table.judge("Mirror 1,000,000 rows, of which 1% are new and 1% gone", "≤ 30 s", took <= 30*time.Second, "%.1f s", took.Seconds())
	table.note("… against their first import", "%.1f times its %.1f s", took.Seconds()/added.Seconds(), added.Seconds())
	table.note("… refusing a file that is cut off", "%.1f s", refusing.Seconds())
	table.judgePeakMemory(b, "… peak memory", server)
}

// benchImportBesideSend imports a fuller list for the bot that is sending.
func benchImportBesideSend(b *testing.B, table *scoreboard) {
	const rows, recipients = 250_000, 50_000
	site := newBenchSite(b)
	server := site.serve()
	spec := atLimits(recipients, true)
	spec.settings.Updates = "poll"
	c := site.openChannel(server, spec)
	chats := scatteredChats(rows)
	file := detailedCSV(chats)
	id := c.prepare("Beside an import")
	c.api.launch(id)
	awaitSends(b, c.bot, 3000)

	began := time.Now()
	importID := c.api.startImport(c.botID, topic, bytes.NewReader(file))
	var slowest time.Duration
	// These people are in the file too, and a chunk may hold their rows.
	for _, chat := range chats[:10] {
		slowest = max(slowest, timed(func() {
			c.bot.Write(simulator.Person{ID: chat}, "/stop")
			waitFor(b, "the answer to /stop", func() bool { return len(c.bot.Messages(chat)) > 0 })
		}))
	}
	require.Equal(b, rows, c.api.awaitImport(importID).Imported)
	ended := time.Now()
	require.Equal(b, "running", c.api.broadcast(id).Status, "the send was to outlast the import")

	pace := arrivalsSince(c.bot, began).paceBetween(began, ended)
	table.judge("A send at 1,000/s beside an import of 250,000 with names and attributes", "≥ 900/s", pace >= 900, "%.0f/s, for %.1f s", pace, ended.Sub(began).Seconds())
	table.judge("… the slowest answer to ten /stop", "< 2 s", slowest < 2*time.Second, "%s", milliseconds(slowest))
	table.judgePeakMemory(b, "… peak memory", server)
}

func detailedCSV(chats []int64) []byte {
	random := rand.New(rand.NewPCG(3, 4))
	file := []byte("chat_id,first_name,last_name,username,language,plan,city\n")
	for _, chat := range chats {
		file = fmt.Appendf(file, "%d,F%x,L%x,u%x,en,%s,City %d\n",
			chat, random.IntN(1<<20), random.Uint32(), random.Uint32(), []string{"free", "pro"}[chat%2], random.IntN(500))
	}
	return file
}

// timeImport takes a file of a million rows.
func (c channel) timeImport(b *testing.B, topicKey string, file []byte) time.Duration {
	b.Helper()
	return timed(func() {
		require.Equal(b, million, c.api.awaitImport(c.api.startImport(c.botID, topicKey, bytes.NewReader(file))).Imported)
	})
}

// timeBareCopy takes a file of chatsCSV. It is the least that PostgreSQL could do with those rows.
func timeBareCopy(b *testing.B, databaseURL string, file []byte) time.Duration {
	b.Helper()
	conn, err := pgconn.Connect(b.Context(), databaseURL)
	require.NoError(b, err)
	defer conn.Close(b.Context())
	require.NoError(b, conn.Exec(b.Context(), `CREATE TABLE bare (chat_id bigint, first_name text, language text)`).Close())
	require.NoError(b, conn.Exec(b.Context(), `CHECKPOINT`).Close())
	return timed(func() {
		_, err := conn.CopyFrom(b.Context(), bytes.NewReader(file), `COPY bare FROM STDIN (FORMAT csv, HEADER)`)
		require.NoError(b, err)
	})
}
