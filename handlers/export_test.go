package handlers

import "example.com/sluice/handlers/internal/route"

// Routes shows the route table to the tests that walk it.
func Routes(config Config) []route.Route { return newServer(config).routes() }
