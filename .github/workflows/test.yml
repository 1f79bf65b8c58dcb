name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: ./run lint

  compose:
    name: OpenSearch ${{ matrix.opensearch }} in Docker
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        opensearch: ["3.5.0", "2.19.1"]
    env:
      COMPOSE_FILE: opensearch-docker/compose.yaml
      OPENSEARCH_VERSION: ${{ matrix.opensearch }}
      PURPORT_TEST_URL: http://127.0.0.1:9200
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - run: docker compose up --build --wait
      - name: Reach the cluster through purport's image
        run: curl --fail http://127.0.0.1:9201/
      - run: ./run test
      - if: failure()
        run: docker compose logs
