package retention

// InBatchesOf lets a few rows take many batches.
func (p *Pruner) InBatchesOf(rows int64) *Pruner {
	p.batch = rows
	return p
}
