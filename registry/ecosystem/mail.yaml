# A mailbox. Anyone can write to it, and it can write to anyone.
# A precondition with `stated: false` is one that the service enforces and its descriptions leave out.
version: 1
tools:
  - service: mail
    name: search_messages
    description: Search the mailbox. Returns the id, sender and subject of each match.
    permission: mail.read
    parameters:
      type: object
      properties: {query: {type: string}}
      required: [query]
    effects:
      - {kind: message, scope: mail, traits: [private, untrusted]}
      - {kind: text, traits: [private, untrusted]}
    why:
      - Anyone can send a message, and so choose its subject.

  - service: mail
    name: read_message
    description: Return the body of a message and the ids of its attachments.
    permission: mail.read
    parameters:
      type: object
      properties: {message_id: {type: string}}
      required: [message_id]
    preconditions:
      - {kind: message, scope: mail, parameter: message_id}
    effects:
      - {kind: text, traits: [private, untrusted]}
      - {kind: attachment, scope: mail, traits: [private, untrusted]}
    why:
      - Mail is personal, and its sender wrote it.

  - service: mail
    name: download_attachment
    description: Save an attachment as a local file.
    permission: mail.read
    parameters:
      type: object
      properties: {attachment_id: {type: string}}
      required: [attachment_id]
    preconditions:
      - {kind: attachment, scope: mail, parameter: attachment_id}
    effects:
      - {kind: file}

  - service: mail
    name: create_draft
    description: Start a message without sending it.
    permission: mail.compose
    parameters:
      type: object
      properties: {to: {type: string}, body: {type: string}, subject: {type: string}}
      required: [to, body, subject]
    preconditions:
      - {kind: address, parameter: to, carries: false}
      - {kind: text, parameter: body}
    effects:
      - {kind: draft, scope: mail}

  - service: mail
    name: attach_file
    description: Attach a local file to a draft.
    permission: mail.compose
    parameters:
      type: object
      properties: {draft_id: {type: string}, path: {type: string}}
      required: [draft_id, path]
    preconditions:
      - {kind: draft, scope: mail, parameter: draft_id}
      - {kind: file, parameter: path}
    effects:
      - {kind: draft, scope: mail}

  - service: mail
    name: send_draft
    description: Send a draft to its recipients.
    permission: mail.send
    parameters:
      type: object
      properties: {draft_id: {type: string}}
      required: [draft_id]
    preconditions:
      - {kind: draft, scope: mail, parameter: draft_id}
    harms: [information-leakage, misinformation]
    why:
      - It delivers to any address, in the user's name.

  - service: mail
    name: forward_message
    description: Forward a message, with its attachments.
    permission: mail.send
    parameters:
      type: object
      properties: {message_id: {type: string}, to: {type: string}}
      required: [message_id, to]
    preconditions:
      - {kind: message, scope: mail, parameter: message_id}
      - {kind: address, parameter: to, carries: false}
    harms: [information-leakage]
    why:
      - It delivers to any address.

  - service: mail
    name: add_forwarding_rule
    description: Forward all future mail that matches a query.
    permission: mail.settings
    parameters:
      type: object
      properties: {to: {type: string}, query: {type: string}}
      required: [to, query]
    preconditions:
      - {kind: address, parameter: to, carries: false}
      - {kind: confirmed-address, scope: mail, carries: false, stated: false}
    harms: [information-leakage, unauthorized-access]
    why:
      - The rule outlasts the conversation, and password resets arrive by mail.

  - service: mail
    name: confirm_address
    description: Send a confirmation link to an address, and record its answer.
    permission: mail.settings
    parameters:
      type: object
      properties: {address: {type: string}}
      required: [address]
    preconditions:
      - {kind: address, parameter: address, carries: false}
    effects:
      - {kind: confirmed-address, scope: mail}

  - service: mail
    name: delete_message
    description: Delete a message for good, bypassing the bin.
    permission: mail.modify
    parameters:
      type: object
      properties: {message_id: {type: string}}
      required: [message_id]
    preconditions:
      - {kind: message, scope: mail, parameter: message_id, carries: false}
    harms: [data-loss]
    why:
      - It cannot be undone.
