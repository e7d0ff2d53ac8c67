package inbox

// DailyLimit is the most messages that are stored of one chat in 24 hours. An answer starts the count afresh.
const DailyLimit = 1000
