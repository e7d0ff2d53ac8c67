package main

import (
	"context"
	"fmt"

	"example.com/sluice/models/account"
	"example.com/sluice/web"
)

type tokenCreateCommand struct {
	Name    string       `required:"" help:"What the token is for. The audit log shows it."`
	Role    account.Role `required:"" enum:"admin,operator,support" help:"What it may do: admin, operator or support."`
	Bot     int64        `placeholder:"ID" help:"Confine it to the bot with this id."`
	Owner   string       `placeholder:"USERNAME" help:"The user whose removal revokes it, and whose role caps it."`
	Storage web.Storage  `embed:""`
}

func (c tokenCreateCommand) Run(ctx context.Context) error {
	return withAccounts(ctx, c.Storage, func(accounts *account.Store) error {
		input := account.NewToken{Name: c.Name, Role: c.Role, BotID: c.Bot}
		if c.Owner != "" {
			owner, err := accounts.FindUser(ctx, account.Shell(), c.Owner)
			if err != nil {
				return fmt.Errorf("--owner: %w", err)
			}
			input.OwnerID = owner.ID
		}
		issued, err := accounts.CreateToken(ctx, account.Shell(), input)
		if err != nil {
			return err
		}
		_, err = fmt.Println(issued.Secret)
		return err
	})
}
