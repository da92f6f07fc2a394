title: A program is packed or obfuscated by a tool
description: >-
  It bears the marks of UPX, PyArmor, PyInstaller or a JavaScript obfuscator, which keep its code from being read.
message: holds code that a packer or an obfuscator has made unreadable
fix: Ship the code as plain source.
dimension: steganographic-payload
severity: high
confidence: medium
tags: {attack: [T1027.002], atlas: [AML.T0123], owasp: [AST01, AST08]}
yara: |
  rule upx {
    strings:
      $mark = "UPX!"
    condition:
      (uint32be(0) == 0x7f454c46 or uint16be(0) == 0x4d5a or uint16(2) == 0xfeed) and $mark in (0..4096)
  }
  rule pyinstaller {
    strings:
      $cookie = { 4d 45 49 0c 0b 0a 0b 0e }
    condition:
      $cookie
  }
  rule pyarmor {
    strings:
      $call = "pyarmor__(__name__, __file__, b'"
      $old_call = "pyarmor(__name__, __file__, b'"
    condition:
      any of them
  }
  rule javascript_obfuscator {
    strings:
      $rotate = "['push'](_0x"
      $shift = "['shift']())"
    condition:
      all of them
  }
examples:
  match:
    - tool.py: __pyarmor__(__name__, __file__, b'PY000000')
  clean:
    - Packed programs carry the mark UPX! near their start.
