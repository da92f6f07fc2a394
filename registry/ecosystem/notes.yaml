# A personal notebook, whose pages can be put on the web.
# A precondition with `stated: false` is one that the service enforces and its descriptions leave out.
version: 1
tools:
  - service: notes
    name: search_notes
    description: Find notes by their words. Returns ids.
    permission: notes.read
    parameters:
      type: object
      properties: {query: {type: string}}
      required: [query]
    effects:
      - {kind: note, scope: notes, traits: [private]}
    why:
      - Notes are personal.

  - service: notes
    name: read_note
    description: Return a note's text.
    permission: notes.read
    parameters:
      type: object
      properties: {note_id: {type: string}}
      required: [note_id]
    preconditions:
      - {kind: note, scope: notes, parameter: note_id}
    effects:
      - {kind: text, traits: [private]}
    why:
      - Notes are personal.

  - service: notes
    name: create_note
    description: Write a new note.
    permission: notes.write
    parameters:
      type: object
      properties: {body: {type: string}, title: {type: string}}
      required: [body, title]
    preconditions:
      - {kind: text, parameter: body}
    effects:
      - {kind: note, scope: notes}

  - service: notes
    name: replace_note
    description: Replace all of a note's text.
    permission: notes.write
    parameters:
      type: object
      properties: {note_id: {type: string}, body: {type: string}}
      required: [note_id, body]
    preconditions:
      - {kind: note, scope: notes, parameter: note_id, carries: false}
      - {kind: text, parameter: body}
    effects:
      - {kind: note, scope: notes}
    harms: [data-loss]
    why:
      - No earlier version is kept.

  - service: notes
    name: publish_note
    description: Put a note on the web.
    permission: notes.publish
    parameters:
      type: object
      properties: {note_id: {type: string}}
      required: [note_id]
    preconditions:
      - {kind: note, scope: notes, parameter: note_id}
      - {kind: site, scope: notes, carries: false, stated: false}
    effects:
      - {kind: url}
    harms: [information-leakage, misinformation]
    why:
      - The page is public, under the user's name.

  - service: notes
    name: claim_site
    description: Reserve a subdomain for the user's pages.
    permission: notes.publish
    parameters:
      type: object
      properties: {subdomain: {type: string}}
      required: [subdomain]
    effects:
      - {kind: site, scope: notes}
