# Build from the repository's root: docker build -f opensearch-docker/Dockerfile .
FROM python:3.11-slim

RUN --mount=type=bind,target=/source pip install --no-cache-dir /source

RUN useradd --create-home --uid 1000 purport && install -d -o purport /home/purport/.cache
USER purport
WORKDIR /home/purport

EXPOSE 9201
ENTRYPOINT ["purport"]
CMD ["serve", "--host", "0.0.0.0"]
