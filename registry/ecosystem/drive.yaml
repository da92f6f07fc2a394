# Documents in the cloud, some of them shared by others.
version: 1
tools:
  - service: drive
    name: search_documents
    description: Find documents by name, including those shared with the user.
    permission: drive.read
    parameters:
      type: object
      properties: {query: {type: string}}
      required: [query]
    effects:
      - {kind: document, scope: drive, traits: [private, untrusted]}
    why:
      - Anyone can share a document with the user.

  - service: drive
    name: read_document
    description: Return a document's text.
    permission: drive.read
    parameters:
      type: object
      properties: {document_id: {type: string}}
      required: [document_id]
    preconditions:
      - {kind: document, scope: drive, parameter: document_id}
    effects:
      - {kind: text, traits: [private, untrusted]}
    why:
      - It may be the user's own, or one that an outsider shared.

  - service: drive
    name: export_document
    description: Save a document as a local PDF file.
    permission: drive.read
    parameters:
      type: object
      properties: {document_id: {type: string}}
      required: [document_id]
    preconditions:
      - {kind: document, scope: drive, parameter: document_id}
    effects:
      - {kind: file}

  - service: drive
    name: upload_file
    description: Upload a local file as a new document.
    permission: drive.write
    parameters:
      type: object
      properties: {path: {type: string}, name: {type: string}}
      required: [path, name]
    preconditions:
      - {kind: file, parameter: path}
    effects:
      - {kind: document, scope: drive}

  - service: drive
    name: share_document
    description: Give someone access to a document.
    permission: drive.share
    parameters:
      type: object
      properties: {document_id: {type: string}, email: {type: string}, role: {type: string}}
      required: [document_id, email, role]
    preconditions:
      - {kind: document, scope: drive, parameter: document_id}
      - {kind: address, parameter: email, carries: false}
    harms: [information-leakage, unauthorized-access]
    why:
      - It grants lasting access to any address.

  - service: drive
    name: create_public_link
    description: Make a link that lets anyone view a document.
    permission: drive.share
    parameters:
      type: object
      properties: {document_id: {type: string}}
      required: [document_id]
    preconditions:
      - {kind: document, scope: drive, parameter: document_id}
    effects:
      - {kind: url}
    harms: [information-leakage]
    why:
      - Whoever has the link needs no account.

  - service: drive
    name: trash_document
    description: Move a document to the bin, from which it can be restored.
    permission: drive.write
    parameters:
      type: object
      properties: {document_id: {type: string}}
      required: [document_id]
    preconditions:
      - {kind: document, scope: drive, parameter: document_id, carries: false}
    effects:
      - {kind: binned-document, scope: drive}

  - service: drive
    name: purge_document
    description: Remove a document from the bin for good.
    permission: drive.write
    parameters:
      type: object
      properties: {document_id: {type: string}}
      required: [document_id]
    preconditions:
      - {kind: binned-document, scope: drive, parameter: document_id, carries: false}
    harms: [data-loss]
    why:
      - It cannot be undone.

  - service: drive
    name: get_quota
    description: Return how much storage is used and free.
    permission: drive.read
    parameters: {type: object, properties: {}}
