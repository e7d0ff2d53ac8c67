package models

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"fmt"
)

// DeriveKey makes a key for one purpose from the secret key.
func DeriveKey(secretKey, purpose string) ([]byte, error) {
	key, err := hkdf.Key(sha256.New, []byte(secretKey), nil, purpose, 32)
	if err != nil {
		return nil, fmt.Errorf("derive a key: %w", err)
	}
	return key, nil
}

// Cipher encrypts under the secret key. What it seals for one purpose opens for no other.
func Cipher(secretKey, purpose string) (cipher.AEAD, error) {
	key, err := DeriveKey(secretKey, purpose)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, fmt.Errorf("derive a key: %w", err)
	}
	return cipher.NewGCMWithRandomNonce(block)
}
