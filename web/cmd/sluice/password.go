package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"
)

const promptHelp = "At a terminal the password is asked for. Otherwise it is the first line of standard input."

// readPassword asks twice at a terminal, and otherwise takes the first line of
// standard input. There is no flag for it: other users can read a command line.
func readPassword(ctx context.Context) (string, error) {
	read := readPipedPassword
	if input := int(os.Stdin.Fd()); term.IsTerminal(input) {
		state, err := term.GetState(input)
		if err != nil {
			return "", err
		}
		// Ctrl-C at the prompt would leave the echo off.
		defer func() { _ = term.Restore(input, state) }()
		read = func() (string, error) { return promptForPassword(input) }
	}

	var password string
	done := make(chan error, 1)
	go func() {
		var err error
		password, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return password, err
	case <-ctx.Done():
		fmt.Fprintln(os.Stderr)
		return "", ctx.Err()
	}
}

func readPipedPassword() (string, error) {
	lines := bufio.NewScanner(os.Stdin)
	if lines.Scan() {
		return lines.Text(), nil
	}
	if err := lines.Err(); err != nil {
		return "", fmt.Errorf("read the password: %w", err)
	}
	return "", errors.New("standard input holds no password: pipe one in, or run the command in a terminal")
}

func promptForPassword(terminal int) (string, error) {
	var answers []string
	for _, prompt := range []string{"New password: ", "Once more: "} {
		fmt.Fprint(os.Stderr, prompt)
		answer, err := term.ReadPassword(terminal)
		fmt.Fprintln(os.Stderr)
		if err != nil {
			return "", fmt.Errorf("read the password: %w", err)
		}
		answers = append(answers, string(answer))
	}
	if answers[0] != answers[1] {
		return "", errors.New("the two passwords differ; nothing was changed")
	}
	return answers[0], nil
}
