# OpenSearch with purport in front of it, for development. The cluster has no authentication, so both ports are
# published on loopback only.
name: purport

services:
  opensearch:
    image: opensearchproject/opensearch:${OPENSEARCH_VERSION:-3.5.0}
    environment:
      discovery.type: single-node
      cluster.routing.allocation.disk.threshold_enabled: "false"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      DISABLE_SECURITY_PLUGIN: "true"
      OPENSEARCH_JAVA_OPTS: ${OPENSEARCH_JAVA_OPTS:--Xms1g -Xmx1g}
    ulimits:
      nofile: { soft: 65536, hard: 65536 }
    ports:
      - "127.0.0.1:${OPENSEARCH_PORT:-9200}:9200"
    volumes:
      - data:/usr/share/opensearch/data
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=4s"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 2m

  purport:
    build:
      context: ..
      dockerfile: opensearch-docker/Dockerfile
    environment:
      PURPORT_UPSTREAM: http://opensearch:9200
    depends_on:
      opensearch:
        condition: service_healthy
    ports:
      - "127.0.0.1:${PURPORT_PORT:-9201}:9201"
    volumes:
      - models:/home/purport/.cache
    stop_grace_period: 35s
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9201/_purport/ready', timeout=4)"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 1m

volumes:
  data:
  models:
