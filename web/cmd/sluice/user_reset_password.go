package main

import (
	"context"
	"fmt"

	"example.com/sluice/models/account"
	"example.com/sluice/web"
)

type userResetPasswordCommand struct {
	Username string      `required:"" help:"Whose password to replace."`
	Storage  web.Storage `embed:""`
}

func (userResetPasswordCommand) Help() string { return promptHelp }

func (c userResetPasswordCommand) Run(ctx context.Context) error {
	if err := c.Storage.RequireData(); err != nil {
		return err
	}
	return withAccounts(ctx, c.Storage, func(accounts *account.Store) error {
		user, err := accounts.FindUser(ctx, account.Shell(), c.Username)
		if err != nil {
			return err
		}
		password, err := readPassword(ctx)
		if err != nil {
			return err
		}
		if err := accounts.ResetPassword(ctx, account.Shell(), user.ID, password); err != nil {
			return err
		}
		_, err = fmt.Printf("Changed the password of %s.\n", user.Username)
		return err
	})
}
