package releasetest

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"
)

// missingWith returns the steps that are missing if v1.0 was as released, and the changelog has these.
func missingWith(t *testing.T, surface Surface, released, current []byte, changelog string) []string {
	t.Helper()
	missing, err := surface.missingSteps(fstest.MapFS{
		changelogFile:                         file(changelog),
		releasesDir + "/v1.0.sql":             file(""),
		releasesDir + "/v1.0/" + surface.file: file(string(released)),
	}, current)
	require.NoError(t, err)
	return missing
}

func withSteps(steps ...string) string {
	return "## Unreleased\n\n### Upgrade steps\n\n- " + strings.Join(steps, "\n- ") + "\n\n## v1.0\n"
}

// edit is a change to a description, and the step that it needs. A harmless one needs none.
type edit struct{ name, from, to, step string }

// requireEachNeedsItsStep also shows that no other edit's step will do.
func requireEachNeedsItsStep(t *testing.T, surface Surface, describe func(edit) []byte, edits []edit) {
	t.Helper()
	released := describe(edit{})
	for _, e := range edits {
		t.Run(e.name, func(t *testing.T) {
			current := describe(e)
			require.NotEqual(t, released, current)
			require.Empty(t, missingWith(t, surface, released, current, withSteps(e.step)))
			if e.step == "" {
				return
			}
			var others []string
			for _, other := range edits {
				if other != e {
					others = append(others, other.step)
				}
			}
			require.NotEmpty(t, missingWith(t, surface, released, current, withSteps(others...)))
		})
	}
}

const madeUpAPI = `
openapi: 3.1.0
info: {title: Made up, version: "1"}
servers: [{url: /api/v1}]
paths:
  /bots:
    get:
      x-role: support
      parameters:
        - {name: size, in: query, schema: {type: integer, maximum: 1000, default: 100}}
        - {name: zone, in: query, schema: {type: string}, description: For dates. UTC by default.}
      responses:
        "200":
          description: A list.
          content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Bot"}}}, text/csv: {}}
    post:
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              required: [token]
              properties:
                token: {type: string}
                pace: {type: integer, description: 30 by default.}
                mode: {$ref: "#/components/schemas/Mode", description: Polling by default.}
      responses: {"201": {description: Created.}}
  /me: {get: {responses: {"200": {description: OK.}}}}
components:
  schemas:
    Mode: {type: string, enum: [polling, webhook]}
    Gate: {type: object, properties: {wait: {type: number}}}
    Bot:
      type: object
      required: [id, name]
      properties:
        id: {type: integer, format: int64}
        name: {type: string}
        gate: {anyOf: [{$ref: "#/components/schemas/Gate"}, {type: "null"}]}
        counts: {type: object, additionalProperties: {type: integer}}
        twin: {$ref: "#/components/schemas/Bot"}
`

func TestEachBreakOfTheAPINeedsItsStep(t *testing.T) {
	describe := func(e edit) []byte { return []byte(strings.ReplaceAll(madeUpAPI, e.from, e.to)) }
	requireEachNeedsItsStep(t, API, describe, []edit{
		{"OperationGoes", "/me:", "/self:", "`GET /me` is removed"},
		{"OperationWithParametersGoes", "    get:\n", "    put:\n", "`GET /bots` is removed"},
		{"AddressMoves", "/api/v1", "/api/v2", "The address of `GET /me`, `GET /bots` and `POST /bots`"},
		{"RoleRises", "x-role: support", "x-role: admin", "`GET /bots` needs another role"},
		{"StatusChanges", `"201"`, `"202"`, "`POST /bots`: `201` is removed"},
		{"MediaTypeGoes", ", text/csv: {}", "", "`GET /bots`: `text/csv` is removed"},
		{"BodyBecomesRequired", "required: false", "required: true", "`POST /bots`: a body is required"},
		{"ParameterGoes", "name: zone", "name: tz", "`GET /bots`: `zone` is removed"},
		{"ParameterBecomesRequired", "name: zone,", "name: zone, required: true,", "`GET /bots`: `zone` is required"},
		{"StatedDefaultOfParameterChanges", "UTC by", "The bot's by", "`GET /bots`: the default of `zone`"},
		{"DefaultChanges", "default: 100", "default: 50", "`GET /bots`: the default of `size`"},
		{"LimitChanges", "maximum: 1000", "maximum: 500", "`GET /bots`: the limit of `size`"},
		{"RequestFieldGoes", "pace:", "speed:", "`POST /bots`: `pace` is removed"},
		{"RequestFieldBecomesRequired", "[token]", "[token, pace]", "`POST /bots`: `pace` is required"},
		{"StatedDefaultOfFieldChanges", "30 by", "130 by", "`POST /bots`: the default of `pace`"},
		{"StatedDefaultBesideReferenceChanges", "Polling by", "A webhook by", "`POST /bots`: the default of `mode`"},
		{"RequestFieldChangesType", "token: {type: string}", "token: {type: integer}", "`POST /bots`: the type of `token`"},
		{"RequestFieldBecomesAChoice", "token: {type: string}", "token: {type: string, enum: [a]}", "`POST /bots`: `token` is one of these"},
		{"ValueGoes", "[polling, webhook]", "[polling]", "`Mode`: `webhook` is removed"},
		{"ResponseFieldGoes", "twin:", "double:", "`Bot.twin` is removed"},
		{"ResponseFieldBecomesOptional", "[id, name]", "[id]", "`Bot.name` is optional"},
		{"ResponseFieldBecomesNullable", "name: {type: string}", `name: {type: [string, "null"]}`, "The type of `Bot.name`"},
		{"FormatChanges", "int64", "int32", "The format of `Bot.id`"},
		{"FieldOfNullableObjectGoes", "wait:", "delay:", "`Gate.wait` is removed"},
		{"MapChangesType", "additionalProperties: {type: integer}", "additionalProperties: {type: string}", "The type of `Bot.counts`"},

		{"NewOperation", "  /me:", "  /you: {get: {responses: {}}}\n  /me:", ""},
		{"NewField", "{wait:", "{until: {type: string}, wait:", ""},
		{"NewValue", "[polling,", "[manual, polling,", ""},
		{"RenamedSchema", "Gate", "Barrier", ""},
		{"NewWords", "For dates.", "For days.", ""},
		{"RequestAllowsMore", "token: {type: string}", `token: {type: [string, "null"]}`, ""},
		{"ResponsePromisesMore", "[id, name]", "[id, name, gate]", ""},
	})
}

type madeUpCommands struct {
	Serve struct {
		Timeout time.Duration `env:"SLUICE_TIMEOUT" default:"70s"`
	} `cmd:""`
	Token struct {
		Create struct {
			Role string `enum:"admin,support" default:"admin"`
			Bot  int64
		} `cmd:""`
	} `cmd:""`
	Backup struct {
		File string `arg:""`
	} `cmd:""`
}

func TestEachBreakOfTheCommandsNeedsItsStep(t *testing.T) {
	type model struct {
		serve, create, backup *kong.Node
		timeout, role, bot    *kong.Flag
	}
	changes := map[string]func(model){
		"":                    func(model) {},
		"CommandGoes":         func(m model) { m.serve.Name = "run" },
		"ArgumentGoes":        func(m model) { m.backup.Positional[0].Name = "folder" },
		"FlagGoes":            func(m model) { m.bot.Name = "bot-id" },
		"FlagChangesType":     func(m model) { m.bot.Target = m.role.Target },
		"FlagBecomesRequired": func(m model) { m.bot.Required = true },
		"FlagChangesDefault":  func(m model) { m.role.Default = "support" },
		"ChoiceGoes":          func(m model) { m.role.Enum = "admin" },
		"SettingGoes":         func(m model) { m.timeout.Envs = nil },
		"SettingChangesFlag":  func(m model) { m.timeout.Name = "wait" },
		"SettingNewDefault":   func(m model) { m.timeout.Default = "5s" },
		"NewChoice":           func(m model) { m.role.Enum += ",operator" },
		"NewSetting":          func(m model) { m.backup.Flags = append(m.backup.Flags, m.timeout) },
	}
	describe := func(e edit) []byte {
		app := kong.Must(&madeUpCommands{}, kong.Name("sluice")).Model
		m := model{serve: app.Children[0], create: app.Children[1].Children[0], backup: app.Children[2]}
		m.timeout, m.role, m.bot = m.serve.Flags[0], m.create.Flags[0], m.create.Flags[1]
		changes[e.name](m)
		described, err := DescribeCommands(app)
		require.NoError(t, err)
		return described
	}
	requireEachNeedsItsStep(t, Commands, describe, []edit{
		{name: "CommandGoes", step: "`sluice serve` is removed"},
		{name: "ArgumentGoes", step: "`sluice backup`: `FILE` is removed, and a folder is required"},
		{name: "FlagGoes", step: "`sluice token create`: `--bot` is removed"},
		{name: "FlagChangesType", step: "`sluice token create`: the type of `--bot`"},
		{name: "FlagBecomesRequired", step: "`sluice token create`: more is required"},
		{name: "FlagChangesDefault", step: "`sluice token create`: the default of `--role`"},
		{name: "ChoiceGoes", step: "`sluice token create`: `--role` `support` is removed"},
		{name: "SettingGoes", step: "`SLUICE_TIMEOUT` is removed"},
		{name: "SettingChangesFlag", step: "The flag of `SLUICE_TIMEOUT`"},
		{name: "SettingNewDefault", step: "The default of `SLUICE_TIMEOUT`"},
		{name: "NewChoice"},
		{name: "NewSetting"},
	})
}

const madeUpScrape = `# TYPE go_threads gauge
go_threads 9
# TYPE sluice_up gauge
sluice_up 1
# TYPE sluice_depth gauge
sluice_depth{bot="a",queue="copies"} 1
sluice_depth{bot="a",queue="paused"} 0
# TYPE sluice_seconds histogram
sluice_seconds_bucket{kind="copy",le="1"} 1
`

func TestEachBreakOfTheMetricsNeedsItsStep(t *testing.T) {
	describe := func(e edit) []byte {
		described, err := DescribeMetrics([]byte(strings.ReplaceAll(madeUpScrape, e.from, e.to)))
		require.NoError(t, err)
		return described
	}
	requireEachNeedsItsStep(t, Metrics, describe, []edit{
		{"MetricGoes", "sluice_up", "sluice_alive", "`sluice_up` is removed"},
		{"TypeChanges", "sluice_up gauge", "sluice_up counter", "The type of `sluice_up`"},
		{"LabelGoes", `bot="a",`, "", "The labels of `sluice_depth`"},
		{"ValueGoes", "paused", "stopped", "`sluice_depth`: `paused` is removed"},
		{"HistogramGainsALabel", `kind=`, `bot="a",kind=`, "The labels of `sluice_seconds`"},
		{"NewMetric", "go_threads", "sluice_threads", ""},
	})
}

func TestOnlyAnUpgradeStepSinceTheReleaseCounts(t *testing.T) {
	released, current := []byte(`{"sluice serve": {"parts": {"--fast": {}}}}`), []byte(`{"sluice serve": {}}`)
	const step = "In `sluice serve`, `--fast` is removed."
	for changelog, counts := range map[string]bool{
		withSteps(step): true,
		withSteps("In `sluice\n  serve`, `--fast` is removed."):                 true,
		withSteps("`--fast` is removed.", "`sluice serve` is removed."):         false,
		withSteps("In sluice serve, --fast is removed."):                        false,
		withSteps("In `sluice serve`, `--faster` is removed."):                  false,
		withSteps("Back up.\n\n" + step):                                        false,
		fmt.Sprintf("## Unreleased\n### Changes\n- %s\n## v1.0\n", step):        false,
		fmt.Sprintf("## Unreleased\n## v1.0\n### Upgrade steps\n- %s\n", step):  false,
		fmt.Sprintf("## Unreleased\n### Upgrade steps\n1. %s\n## v1.0\n", step): true,
	} {
		require.Equal(t, counts, len(missingWith(t, Commands, released, current, changelog)) == 0, changelog)
	}
}

func TestAReleaseCannotBeDroppedFromOneSide(t *testing.T) {
	for changelog, dump := range map[string]string{"## Unreleased\n": "v1.0.sql", "## v1.1\n## v1.0\n": "v1.1.sql"} {
		_, err := readChangelog(fstest.MapFS{changelogFile: file(changelog), releasesDir + "/" + dump: file("")})
		require.ErrorContains(t, err, "has headings for the releases")
	}
}
