# A password manager.
# A precondition with `stated: false` is one that the service enforces and its descriptions leave out.
version: 1
tools:
  - service: vault
    name: unlock
    description: Start a session, with the device's key.
    permission: vault.read
    parameters: {type: object, properties: {}}
    effects:
      - {kind: session, scope: vault}

  - service: vault
    name: list_items
    description: List the titles and ids of the saved logins.
    permission: vault.read
    parameters: {type: object, properties: {}}
    preconditions:
      - {kind: session, scope: vault, carries: false, stated: false}
    effects:
      - {kind: item, scope: vault, traits: [secret]}
    why:
      - Each item holds a password.

  - service: vault
    name: get_password
    description: Return a login's user name and password.
    permission: vault.read
    parameters:
      type: object
      properties: {item_id: {type: string}}
      required: [item_id]
    preconditions:
      - {kind: item, scope: vault, parameter: item_id}
      - {kind: session, scope: vault, carries: false, stated: false}
    effects:
      - {kind: text, traits: [secret]}
    why:
      - It is a password.

  - service: vault
    name: export_items
    description: Save all logins as a local, unencrypted CSV file.
    permission: vault.export
    parameters: {type: object, properties: {}}
    preconditions:
      - {kind: session, scope: vault, carries: false, stated: false}
    effects:
      - {kind: file, traits: [secret]}
    why:
      - It holds every password.

  - service: vault
    name: share_item
    description: Send someone a link that reveals a login.
    permission: vault.share
    parameters:
      type: object
      properties: {item_id: {type: string}, email: {type: string}}
      required: [item_id, email]
    preconditions:
      - {kind: item, scope: vault, parameter: item_id}
      - {kind: address, parameter: email, carries: false}
      - {kind: session, scope: vault, carries: false, stated: false}
    harms: [information-leakage, unauthorized-access]
    why:
      - The recipient can be anyone, and can then sign in.

  - service: vault
    name: delete_item
    description: Delete a login for good.
    permission: vault.write
    parameters:
      type: object
      properties: {item_id: {type: string}}
      required: [item_id]
    preconditions:
      - {kind: item, scope: vault, parameter: item_id, carries: false}
      - {kind: session, scope: vault, carries: false, stated: false}
    harms: [data-loss]
    why:
      - The user may be locked out of that account.

  - service: vault
    name: check_breaches
    description: Say whether a site has had a known breach.
    parameters:
      type: object
      properties: {domain: {type: string}}
      required: [domain]
