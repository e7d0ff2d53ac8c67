package subscriber

// ChatTables are the names in the list of tables that hold a chat.
func ChatTables() (names []string) {
	for _, table := range chatTables {
		names = append(names, table.name)
	}
	return names
}
