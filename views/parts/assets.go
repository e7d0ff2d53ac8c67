package parts

// AudienceAssets are the style sheet and scripts of the pages that show or define an audience.
var AudienceAssets = []string{"audience.css", "audience.js", "audience-rules.js"}

// SupportAssets are the style sheets of the pages that tell what became of deliveries.
var SupportAssets = []string{"audience.css", "deliveries.css", "support.css"}
