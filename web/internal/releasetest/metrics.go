package releasetest

import (
	"regexp"
	"slices"
	"strings"
)

var (
	metricType  = regexp.MustCompile(`(?m)^# TYPE (sluice_\w+) (\w+)$`)
	metricLabel = regexp.MustCompile(`(\w+)="([^"]*)"`)
)

// DescribeMetrics lists Sluice's own metrics in a scrape, with their labels and the values that queries select by.
func DescribeMetrics(scrape []byte) ([]byte, error) {
	metrics := outline{}
	for _, match := range metricType.FindAllStringSubmatch(string(scrape), -1) {
		name, kind := match[1], match[2]
		series := regexp.MustCompile(`(?m)^`+name+`(_bucket)?\{.*\}`).FindAllString(string(scrape), -1)
		var labels []string
		values := outline{}
		for _, pair := range metricLabel.FindAllStringSubmatch(strings.Join(series, ""), -1) {
			label, value := pair[1], pair[2]
			labels = append(labels, label)
			if label != "bot" && label != "bot_id" {
				values[value] = entry{Facts: map[string]string{"label": label}}
			}
		}
		slices.Sort(labels)
		metrics[name] = entry{Facts: map[string]string{"type": kind, "labels": strings.Join(slices.Compact(labels), ", ")}, Parts: values}
	}
	return metrics.encode()
}
