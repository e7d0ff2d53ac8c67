package datasheet

import "hash/maphash"

// chatFilter is a Bloom filter, whose size does not depend on the file's. Of a million
// different chats it takes a few hundred for repeats, which only gives Settle more to do.
type chatFilter struct {
	seed maphash.Seed
	bits []byte
}

const filterBits = 1 << 24

func newChatFilter() chatFilter {
	return chatFilter{seed: maphash.MakeSeed(), bits: make([]byte, filterBits/8)}
}

// add reports whether the chat is surely new.
func (f chatFilter) add(chatID int64) (isNew bool) {
	hash := maphash.Comparable(f.seed, chatID)
	step := hash>>32 | 1
	for i := range uint64(4) {
		bit := (hash + i*step) % filterBits
		isNew = isNew || f.bits[bit/8]&(1<<(bit%8)) == 0
		f.bits[bit/8] |= 1 << (bit % 8)
	}
	return isNew
}
