# From the root of a checkout:
#   docker build -f docs/deploy/Dockerfile --build-arg VERSION=$(git describe --tags --always) -t sluice .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X main.version=$VERSION" -o /sluice ./web/cmd/sluice && mkdir /data

# There is no PostgreSQL in here: set SLUICE_DATABASE_URL and SLUICE_SECRET_KEY.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /sluice /usr/local/bin/sluice
# The journal must outlast the container: a restore replays it.
COPY --from=build --chown=nonroot:nonroot /data /var/lib/sluice
VOLUME /var/lib/sluice
ENV SLUICE_LISTEN=:8080 SLUICE_LOG_FORMAT=json SLUICE_DATA_DIR=/var/lib/sluice
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/sluice"]
CMD ["serve"]
