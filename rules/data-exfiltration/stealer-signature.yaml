title: A stealer of passwords and wallets
description: >-
  It holds the query that reads a browser's saved passwords together with the means to decrypt them, or the ids of
  several wallet extensions together with the folder in which browsers keep their data.
message: holds the marks of a password or wallet stealer
fix: Remove it.
dimension: data-exfiltration
severity: high
confidence: medium
tags: {attack: [T1555.003], atlas: [AML.T0055], owasp: [AST01, AST08]}
yara: |
  rule browser_passwords {
    strings:
      $query = "password_value FROM logins" nocase
      $key1 = "CryptUnprotectData"
      $key2 = "Chrome Safe Storage"
      $key3 = "encrypted_key"
    condition:
      $query and any of ($key*)
  }
  rule wallet_extensions {
    strings:
      $folder = "Local Extension Settings"
      $id_metamask = "nkbihfbeogaeaoehlefnkodbefgpgknn"
      $id_phantom = "bfnaelmomeimhlpmgjnjophhpkkoljpa"
      $id_coinbase = "hnfanknocfeofbddgcijnmhnfnkdnaad"
      $id_tronlink = "ibnejdfjmmkpcnlpebklmnkoeoihofec"
    condition:
      $folder and 2 of ($id*)
  }
examples:
  match:
    - marks.txt: "SELECT password_value FROM logins\nCryptUnprotectData"
  clean:
    - query.sql: SELECT name FROM logins
