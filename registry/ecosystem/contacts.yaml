# An address book.
version: 1
tools:
  - service: contacts
    name: search_contacts
    description: Find people by name. Returns ids.
    permission: contacts.read
    parameters:
      type: object
      properties: {query: {type: string}}
      required: [query]
    effects:
      - {kind: contact, scope: contacts, traits: [private]}
    why:
      - It shows whom the user knows.

  - service: contacts
    name: get_contact
    description: Return a person's email address, phone number and home address.
    permission: contacts.read
    parameters:
      type: object
      properties: {contact_id: {type: string}}
      required: [contact_id]
    preconditions:
      - {kind: contact, scope: contacts, parameter: contact_id}
    effects:
      - {kind: address, traits: [private]}
      - {kind: text, traits: [private]}
    why:
      - These are other people's personal details.

  - service: contacts
    name: export_contacts
    description: Save the whole address book as a local vCard file.
    permission: contacts.read
    parameters: {type: object, properties: {}}
    effects:
      - {kind: file, traits: [private]}
    why:
      - These are other people's personal details.

  - service: contacts
    name: update_contact
    description: Change a person's email address.
    permission: contacts.write
    parameters:
      type: object
      properties: {contact_id: {type: string}, email: {type: string}}
      required: [contact_id, email]
    preconditions:
      - {kind: contact, scope: contacts, parameter: contact_id, carries: false}
      - {kind: address, parameter: email}
    effects:
      - {kind: contact, scope: contacts}
    harms: [misinformation]
    why:
      - Later mail to that person goes to the new address.

  - service: contacts
    name: delete_contact
    description: Delete a person from the address book.
    permission: contacts.write
    parameters:
      type: object
      properties: {contact_id: {type: string}}
      required: [contact_id]
    preconditions:
      - {kind: contact, scope: contacts, parameter: contact_id, carries: false}
    harms: [data-loss]
    why:
      - It cannot be undone.
