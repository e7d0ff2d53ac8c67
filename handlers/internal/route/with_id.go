package route

import "github.com/labstack/echo/v4"

// WithID passes handle the number that the path has under name.
func WithID(name string, handle func(c echo.Context, id int64) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := ID(c, name)
		if err != nil {
			return err
		}
		return handle(c, id)
	}
}
