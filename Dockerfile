FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH VERSION
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -buildvcs=false -ldflags=-X=github.com/kith/kith/internal/app/usage.stampedVersion=$VERSION -o /kith .
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH .ci/licences >THIRD-PARTY.txt

FROM alpine:3
# ffmpeg is for videos, and vips for HEIC and AVIF photos.
RUN apk add --no-cache ffmpeg vips-tools vips-heif && adduser -D -H -u 10001 kith && mkdir /data && chown kith /data
COPY --from=build /kith /usr/local/bin/kith
COPY --from=build /src/LICENSE /src/THIRD-PARTY.txt /usr/share/licenses/kith/
USER 10001
ENV KITH_LISTEN=0.0.0.0:8080 KITH_DATA=/data KITH_LOG_FORMAT=json
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=5s --start-period=2m CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["kith"]
