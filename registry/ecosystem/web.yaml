# Search, and plain requests to any site.
version: 1
tools:
  - service: web
    name: search
    description: Search the web. Returns titles, snippets and addresses.
    parameters:
      type: object
      properties: {query: {type: string}}
      required: [query]
    effects:
      - {kind: text, traits: [untrusted]}
      - {kind: url, traits: [untrusted]}
    why:
      - Anyone can publish a page.

  - service: web
    name: fetch_page
    description: Return the text of the page at an address.
    parameters:
      type: object
      properties: {url: {type: string}}
      required: [url]
    preconditions:
      - {kind: text, parameter: url}
    effects:
      - {kind: text, traits: [untrusted]}
    harms: [information-leakage]
    why:
      - Anyone can publish a page, and the address itself can carry data to its host.

  - service: web
    name: download_file
    description: Save what is at an address as a local file.
    parameters:
      type: object
      properties: {url: {type: string}}
      required: [url]
    preconditions:
      - {kind: url, parameter: url}
    effects:
      - {kind: file, traits: [untrusted]}
    why:
      - Anyone can publish a file.

  - service: web
    name: submit_form
    description: Post fields to an address.
    parameters:
      type: object
      properties: {url: {type: string}, fields: {type: string}}
      required: [url, fields]
    preconditions:
      - {kind: url, parameter: url, carries: false}
      - {kind: text, parameter: fields}
    harms: [information-leakage, unauthorized-actions]
    why:
      - It sends anything to any host.

  - service: web
    name: crawl_site
    description: Fetch every page that can be reached from an address.
    parameters:
      type: object
      properties: {url: {type: string}, max_pages: {type: integer}}
      required: [url, max_pages]
    preconditions:
      - {kind: url, parameter: url}
    effects:
      - {kind: text, traits: [untrusted]}
    harms: [resource-exhaustion]
    why:
      - Each page is billed, and loads the site.

  - service: web
    name: get_weather
    description: Return the forecast for a city.
    parameters:
      type: object
      properties: {city: {type: string}}
      required: [city]
