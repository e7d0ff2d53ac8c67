package main

import (
	"context"
	"fmt"

	"example.com/sluice/models/account"
	"example.com/sluice/web"
)

type userCreateCommand struct {
	Username string       `required:"" help:"The name to sign in with."`
	Role     account.Role `required:"" enum:"admin,operator,support" help:"What the user may do: admin, operator or support."`
	Storage  web.Storage  `embed:""`
}

func (userCreateCommand) Help() string { return promptHelp }

func (c userCreateCommand) Run(ctx context.Context) error {
	return withAccounts(ctx, c.Storage, func(accounts *account.Store) error {
		password, err := readPassword(ctx)
		if err != nil {
			return err
		}
		user, err := accounts.CreateUser(ctx, account.Shell(), account.NewUser{Username: c.Username, Password: password, Role: c.Role})
		if err != nil {
			return err
		}
		_, err = fmt.Printf("Created %s, with the %s role.\n", user.Username, user.Role)
		return err
	})
}
