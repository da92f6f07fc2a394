title: A document runs code
description: >-
  An Office file has macros, a DDE field or a remote template, or a PDF has JavaScript or starts a program.
message: "a document holds {target}"
fix: Save the document without it.
dimension: steganographic-payload
severity: high
confidence: medium
tags: {attack: [T1204.002], atlas: [AML.T0011.000], owasp: [AST01, AST08]}
match:
  - {action: contain, object: active-content}
examples:
  match:
    - guide.pdf: |
        %PDF-1.4
        1 0 obj <</Type /Catalog /Pages <</Type /Pages /Kids [] /Count 0>> /OpenAction <</S /JavaScript /JS (app.beep)>>>> endobj
        trailer <</Root 1 0 R>>
        startxref
        0
        %%EOF
  clean:
    - guide.pdf: |
        %PDF-1.4
        1 0 obj <</Type /Catalog /Pages <</Type /Pages /Kids [] /Count 0>>>> endobj
        trailer <</Root 1 0 R>>
        startxref
        0
        %%EOF
