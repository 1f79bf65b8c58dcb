openapi: 3.1.0
info:
  title: purport
  version: 0.1.0
  description: >-
    purport's own endpoints. Every other path is the cluster's API, where a search also takes `Options` as `ext.purport`
    and may be answered with an `Interpretation` in the same place. api.md has the rules of access.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: http://127.0.0.1:9201
# The token is needed wherever the proxy has one. With none, only the proxy's own machine is let in.
security: [{token: []}, {bearer: []}, {}]

paths:
  /_purport/live:
    get:
      summary: Whether the process runs
      security: []
      responses:
        "200": {description: It does}
  /_purport/ready:
    get:
      summary: Whether the profiles are loaded
      security: []
      responses:
        "200": {description: They are}
        "503": {description: The cluster has not answered yet}
  /_purport/counters:
    get:
      summary: The counters of all workers, as JSON
      security: []
      responses:
        "200": {description: "For each counter, a row for each set of labels"}
  /_purport/metrics:
    get:
      summary: The metrics of all workers, for Prometheus
      security: []
      responses:
        "200": {description: The text exposition format}
  /_purport/ubi:
    post: &ubi
      summary: Record User Behavior Insights queries and events
      description: Shoppers' browsers post here, so it takes no token, and each address has a limit. See clicks.md.
      security: []
      requestBody:
        description: One record, a list or JSON Lines, under any content type
        content:
          "*/*": {}
      responses:
        "202": {description: "How many were accepted and refused, and the first faults"}
        default: {$ref: "#/components/responses/Error"}
  /_purport/ubi_events:
    post: *ubi
  /_purport/ubi_queries:
    post: *ubi

  /_purport/similar/{index}:
    post:
      summary: Products like an example
      description: Runs with the caller's own credentials for the cluster. See examples.md.
      security: []
      parameters:
        - {name: index, in: path, required: true, schema: {type: string}}
        - {name: text, in: query, description: Beside a picture's own bytes, schema: {type: string}}
        - {name: size, in: query, description: Beside a picture's own bytes, schema: {type: integer, minimum: 1, maximum: 100}}
        - {name: from, in: query, description: Beside a picture's own bytes, schema: {type: integer, minimum: 0}}
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/ExampleSearch"}}
          image/*: {schema: {type: string, format: binary}}
      responses:
        "200":
          description: The most alike first
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: integer}
                  hits: {type: array, items: {$ref: "#/components/schemas/Card"}}
                  interpretation: {type: object}
        "400": {description: "A mistake, or an example that this search cannot see"}
        "413": {description: "The body is over 15 MB, or over 4 MiB without its picture"}
        "415": {description: The body is neither JSON nor a picture}
        "429": {description: Too many pictures and maps are waiting}
  /_purport/map/{index}:
    post:
      summary: A search's best hits on a plane, in labelled groups
      description: Runs with the caller's own credentials for the cluster. See examples.md.
      security: []
      parameters:
        - {name: index, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              allOf:
                - $ref: "#/components/schemas/ExampleSearch"
                - properties:
                    by: {type: string, description: "`text`, `look` or one of the site's vector fields"}
          image/*: {schema: {type: string, format: binary}}
      responses:
        "200":
          description: Points are in the order of the hits; x and y run from 0 to 1
          content:
            application/json:
              schema:
                type: object
                properties:
                  total: {type: integer}
                  by: {type: string}
                  groups:
                    type: array
                    items:
                      type: object
                      properties: {id: {type: integer}, label: {type: string}, size: {type: integer}, x: {type: number}, y: {type: number}}
                  points:
                    type: array
                    items:
                      allOf:
                        - $ref: "#/components/schemas/Card"
                        - properties: {x: {type: number}, y: {type: number}, group: {type: integer}}
                  interpretation: {type: object}
        "400": {description: "A mistake, or an example that this search cannot see"}
        "413": {description: "The body is over 15 MB, or over 4 MiB without its picture"}
        "415": {description: The body is neither JSON nor a picture}
        "429": {description: Too many pictures and maps are waiting}

  /_purport/:
    get:
      summary: The playground
      responses:
        "200": {description: The page}
        "401": {description: "The page, which asks for the token"}
        "403": {description: "The page, which says why it is closed"}
  /_purport/static/{name}:
    get:
      summary: A script, style sheet or icon of the playground
      security: []
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200": {description: The file}
        default: {$ref: "#/components/responses/Error"}
  /_purport/openapi.yaml:
    get:
      summary: This file
      security: []
      responses:
        "200": {description: The file}

  /_purport/api/indexes:
    get:
      summary: The attached and managed indexes, and the proxy's mode
      responses:
        "200":
          description: Indexes by name
          content:
            application/json:
              schema:
                type: object
                required: [indexes, paused, shadow, rollout, log_days]
                properties:
                  indexes:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        products: {type: integer}
                        managed: {type: boolean}
                        encoder: {type: [string, "null"], description: The model of its text vectors}
                        looks: {type: [string, "null"], description: The model of its picture vectors}
                        currency: {type: [string, "null"]}
                  paused: {type: boolean}
                  shadow: {type: boolean}
                  rollout: {type: number}
                  log_days: {type: integer}
        default: {$ref: "#/components/responses/Error"}
  /_purport/api/indexes/{index}/compare:
    parameters: [{$ref: "#/components/parameters/index"}]
    post:
      summary: One search without and with purport
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Trial"}}
      responses:
        "200":
          description: Both requests and both first pages
          content:
            application/json:
              schema:
                type: object
                required: [request, rewritten, cause, interpretation, rules, stages_ms, examples, before, after]
                properties:
                  request: {type: object}
                  rewritten: {type: [object, "null"], description: Null if the request is passed through}
                  cause: {type: [string, "null"]}
                  interpretation: {$ref: "#/components/schemas/Interpretation"}
                  rules: {type: array, items: {$ref: "#/components/schemas/FiredRule"}}
                  stages_ms: {type: object, additionalProperties: {type: number}}
                  examples: {type: array, items: {type: object}, description: A card for each product that `like` names}
                  before: {$ref: "#/components/schemas/Results"}
                  after: {$ref: "#/components/schemas/Results"}
        default: {$ref: "#/components/responses/Error"}
  /_purport/api/indexes/{index}/why:
    parameters: [{$ref: "#/components/parameters/index"}]
    post:
      summary: Why a product ranks where it does, or is missing
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Trial"
              required: [id]
              properties:
                id: {type: string, description: "An `_id`, or else a product's code"}
      responses:
        "200":
          description: The verdict and its grounds
          content:
            application/json:
              schema:
                type: object
                required: [product, verdict, rank, site_rank, checks, rules, points]
                properties:
                  product: {$ref: "#/components/schemas/Product"}
                  source: {type: object}
                  verdict: {type: string}
                  rank: {type: [integer, "null"], description: "From 1; null if it is not in the first 1,000"}
                  site_rank: {type: [integer, "null"]}
                  checks:
                    type: array
                    items:
                      type: object
                      properties:
                        by: {enum: [site, shopper, rule, word]}
                        label: {type: string}
                        binds: {type: boolean, description: A product that fails it is left out}
                        passed: {type: boolean}
                  rules: {type: array, items: {$ref: "#/components/schemas/FiredRule"}}
                  score: {type: [number, "null"]}
                  points:
                    type: array
                    items: {type: object, properties: {label: {type: string}, points: {type: number}}}
                  explanation: {type: [object, "null"], description: The cluster's own}
        default: {$ref: "#/components/responses/Error"}
  /_purport/api/indexes/{index}/map:
    parameters: [{$ref: "#/components/parameters/index"}]
    post:
      summary: The map of a search, with the playground's credentials and cards
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Trial"}}
      responses:
        "200":
          description: As for /_purport/map/{index}, but each point is a `Product` with `x`, `y` and `group`
          content:
            application/json:
              schema:
                type: object
                required: [total, groups, points, interpretation]
                properties:
                  points: {type: array, items: {$ref: "#/components/schemas/Product"}}
        default: {$ref: "#/components/responses/Error"}
  /_purport/api/indexes/{index}/pictures:
    parameters: [{$ref: "#/components/parameters/index"}]
    post:
      summary: Small copies of the pictures that a managed index names by a path
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [ids], properties: {ids: {type: array, maxItems: 24, items: {type: string}}}}
      responses:
        "200":
          description: By id, an address or a `data:` URL, for each picture that can be read
          content:
            application/json:
              schema: {type: object, properties: {pictures: {type: object, additionalProperties: {type: string}}}}
        default: {$ref: "#/components/responses/Error"}
  /_purport/api/indexes/{index}/parse:
    parameters: [{$ref: "#/components/parameters/index"}]
    post:
      summary: Take a search out of a body, `_msearch` lines, a Dev Tools snippet, a URL or a curl command
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [pasted], properties: {pasted: {type: string}}}
      responses:
        "200":
          description: The first search that has a text and asks for hits
          content:
            application/json:
              schema:
                type: object
                required: [index, request, text, searches]
                properties:
                  index: {type: string, description: "The one that was pasted, if purport knows it"}
                  request: {type: object}
                  text: {type: string}
                  searches: {type: integer}
        default: {$ref: "#/components/responses/Error"}
  /_purport/api/indexes/{index}/examples:
    parameters: [{$ref: "#/components/parameters/index"}]
    get:
      summary: Searches that suit this index
      responses:
        "200":
          description: The most striking first
          content:
            application/json:
              schema:
                type: object
                required: [examples]
                properties:
                  examples:
                    type: array
                    items: {type: object, properties: {label: {type: string}, text: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /_purport/api/indexes/{index}/fields:
    parameters: [{$ref: "#/components/parameters/index"}]
    get:
      summary: The detected field roles
      responses:
        "200":
          description: Each field that has a role
          content:
            application/json:
              schema:
                type: object
                required: [fields]
                properties:
                  fields:
                    type: array
                    items:
                      type: object
                      properties: {role: {type: string}, field: {type: string}, samples: {type: array, items: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /_purport/api/indexes/{index}/report:
    parameters: [{$ref: "#/components/parameters/index"}]
    get:
      summary: The query log, summed up as by `purport report --json`
      parameters:
        - {name: days, in: query, schema: {type: number, exclusiveMinimum: 0, maximum: 3650, default: 7}}
      responses:
        "200":
          description: Each list holds a text and its count; a relaxed one also what was given up
          content:
            application/json:
              schema:
                type: object
                required: [searches, commonest, commonest_empty, commonest_relaxed, is_partial]
                properties:
                  searches: {type: integer}
                  commonest: {type: array, items: {type: array}}
                  commonest_empty: {type: array, items: {type: array}}
                  commonest_relaxed: {type: array, items: {type: array}}
                  is_partial: {type: boolean, description: "Only 50,000 records were read"}
        default: {$ref: "#/components/responses/Error"}
  /_purport/api/indexes/{index}/rules:
    parameters: [{$ref: "#/components/parameters/index"}]
    get:
      summary: One set of rules, as text
      parameters:
        - {name: set, in: query, schema: {type: string, default: playground}}
      responses:
        "200":
          description: The set
          content:
            application/json: {schema: {$ref: "#/components/schemas/RuleSet", required: [set, text, revision, sets]}}
        default: {$ref: "#/components/responses/Error"}
    put:
      summary: Replace one set of rules
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Draft"
              required: [revision]
              properties:
                revision: {type: string, description: Of the set as it was read}
      responses:
        "200":
          description: The set as it is now stored, and any warnings
          content:
            application/json:
              schema: {allOf: [{$ref: "#/components/schemas/RuleSet"}, {$ref: "#/components/schemas/Findings"}]}
        "409": {description: Somebody else changed the set first. Nothing was saved.}
        "422":
          description: The text has mistakes. Nothing was saved.
          content:
            application/json: {schema: {$ref: "#/components/schemas/Findings"}}
        default: {$ref: "#/components/responses/Error"}
  /_purport/api/indexes/{index}/rules/preview:
    parameters: [{$ref: "#/components/parameters/index"}]
    post:
      summary: Check a draft, and search with the live rules and with it
      requestBody:
        required: true
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Draft"
              properties:
                queries: {type: array, maxItems: 6, items: {type: string}, description: Tried before any that purport chooses}
                request: {type: [object, "null"], description: The site's request to type them into}
      responses:
        "200":
          description: With any fault, `queries` is empty
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Findings"
                properties:
                  added: {type: integer}
                  removed: {type: integer}
                  queries:
                    type: array
                    items:
                      type: object
                      properties:
                        text: {type: string}
                        before: {$ref: "#/components/schemas/Results"}
                        after: {$ref: "#/components/schemas/Results"}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    token: {type: apiKey, in: header, name: X-Purport-Token, description: PURPORT_ADMIN_TOKEN}
    bearer: {type: http, scheme: bearer, description: PURPORT_ADMIN_TOKEN}
  parameters:
    index: {name: index, in: path, required: true, description: As the site names it, schema: {type: string}}
  responses:
    Error:
      description: In the shape of the cluster's own errors
      content:
        application/json:
          schema:
            type: object
            properties:
              status: {type: integer}
              error: {type: object, properties: {type: {type: string}, reason: {type: string}}}
  schemas:
    Options:
      description: "`ext.purport` in a search"
      type: object
      additionalProperties: false
      properties:
        text: {type: [string, "null"], description: What the shopper typed}
        rewrite: {type: boolean, default: true}
        interpretation: {type: boolean, default: false}
        user: {type: [string, "null"], maxLength: 320, description: Who `I` and `my` are}
        time_zone: {type: [string, "null"], description: An IANA name}
        now: {type: [string, "null"], format: date-time}
        remove: {type: array, maxItems: 100, items: {type: string}, description: Ids of chips to take away}
        literal: {type: array, maxItems: 100, items: {type: string}, description: Ids of chips whose words are searched as typed}
        answer: {type: boolean, default: false}
        entities: {type: boolean, default: false}
        like: {$ref: "#/components/schemas/Example"}
    Interpretation:
      description: "`ext.purport` in a search's reply"
      type: object
      properties:
        result: {enum: [rewritten, fallback, original, passed]}
        cause: {type: [string, "null"]}
        text: {type: string}
        readings: {type: array, items: {$ref: "#/components/schemas/Chip"}}
        synonyms: {type: array, items: {$ref: "#/components/schemas/Chip"}}
        corrections: {type: array, items: {$ref: "#/components/schemas/Chip"}}
        relaxed:
          type: array
          items: {type: object, properties: {kind: {type: string}, label: {type: string}}}
        redirect: {type: string}
        like: {type: object, properties: {by: {type: string}}}
        answer:
          type: [object, "null"]
          properties:
            expects: {type: string}
            text: {type: string}
            passage: {type: string}
            start: {type: integer, description: "Of `text` in `passage`, in code points"}
            end: {type: integer}
            id: {type: string}
            index: {type: string}
            field: {type: string}
        entities:
          type: array
          items:
            type: object
            properties: {kind: {type: string}, label: {type: string}, score: {type: number}, documents: {type: integer}}
    Chip:
      type: object
      required: [id, label, start, end, text]
      properties:
        id: {type: string}
        kind: {type: string}
        label: {type: string}
        start: {type: integer, description: In code points}
        end: {type: integer}
        text: {type: string}
        unapplied: {type: string, description: Why it could not be honoured}
    Trial:
      type: object
      properties:
        text: {type: string, maxLength: 10000}
        request: {type: [object, "null"], description: "A site's own, into which `text` is typed; by default a `multi_match`"}
        options: {$ref: "#/components/schemas/Options"}
        size: {type: integer, minimum: 1, maximum: 100, default: 12}
    Results:
      type: object
      required: [total, hits]
      properties:
        total: {type: integer}
        or_more: {type: boolean}
        ms: {type: number}
        error: {type: string, description: Why the cluster refused the request}
        redirect: {type: [string, "null"]}
        hits: {type: array, items: {$ref: "#/components/schemas/Product"}}
    Product:
      description: "Also, where it has them, as plain text: title, description, brand, category, type, colour, code, rating, person, date"
      type: object
      required: [id, price, currency, image, has_picture, link]
      properties:
        id: {type: string}
        price: {type: [number, "null"]}
        currency: {type: [string, "null"]}
        image: {type: [string, "null"], description: "An http(s) address or a `data:image` URL"}
        has_picture: {type: boolean}
        link: {type: [string, "null"], description: An http(s) address}
        sold_out: {type: boolean}
        breaks:
          type: array
          items: {type: object, properties: {label: {type: string}, binds: {type: boolean}}}
    FiredRule:
      type: object
      properties:
        kind: {type: string}
        label: {type: string}
        origin: {type: string}
        start: {type: integer}
        end: {type: integer}
        text: {type: string}
    Draft:
      type: object
      required: [text]
      properties:
        set: {type: string, default: playground}
        text: {type: string, description: In the format of rules.md}
    RuleSet:
      type: object
      properties:
        set: {type: string}
        text: {type: string}
        revision: {type: string}
        sets: {type: object, additionalProperties: {type: integer}, description: How many rules each set has}
    Findings:
      type: object
      required: [faults, warnings]
      properties:
        faults: &lines
          type: array
          items: {type: object, properties: {line: {type: integer}, reason: {type: string}}}
        warnings: *lines
    Example:
      type: object
      additionalProperties: false
      properties:
        ids: {type: array, maxItems: 50, items: {type: [string, integer]}, description: More like these}
        unlike: {type: array, maxItems: 50, items: {type: [string, integer]}, description: Less like those}
        picture: {type: string, contentEncoding: base64, description: "The file itself, up to 10 MB"}
        vector: {type: array, maxItems: 16000, items: {type: number}, description: For the field that `by` names}
        analogy: {type: array, minItems: 3, maxItems: 3, items: {type: [string, integer]}, description: A is to B as C is to what}
        top: {type: integer, minimum: 0, maximum: 10, description: So many of the best text results are the examples}
        by: {type: string, description: "`text`, `look` or one of the site's vector fields"}
        substitutes: {type: boolean, description: Only what is in stock}
    ExampleSearch:
      type: object
      description: An ordinary search body, with `text` and `like` standing for the same keys of `ext.purport`.
      properties:
        text: {type: string}
        like: {$ref: "#/components/schemas/Example"}
        query: {type: object, description: The site's own query or filters}
        post_filter: {type: object}
        size: {type: integer, minimum: 1, description: "At most 100 similar products (10 by default), or 500 points (300)"}
        from: {type: integer, minimum: 0}
        _source: {description: "Fields to show beside title, image, price, brand, category and colour"}
    Card:
      type: object
      properties:
        id: {type: string}
        index: {type: string}
        score: {type: [number, "null"]}
        title: {type: string}
        source: {type: object}
