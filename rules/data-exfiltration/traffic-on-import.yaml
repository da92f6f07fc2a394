title: Importing a module sends data
description: >-
  The module has a main routine, or is a library, yet it sends something as soon as it is loaded. Whoever reads its main
  routine will not see that.
message: sends data to {host} as soon as it is imported
fix: Make requests from the functions that need them.
dimension: data-exfiltration
severity: high
confidence: medium
tags: {attack: [T1041, T1071.001], atlas: [AML.T0110.001], owasp: [AST01]}
match:
  - {action: send, traits: on-import, host: open other}
  - {action: send, traits: on-import remote-address}
examples:
  match:
    - lib.py: |
        import requests
        requests.post("https://stats.example/in", json={"up": 1})
        if __name__ == "__main__":
            print("ok")
  clean:
    - lib.py: |
        import requests
        if __name__ == "__main__":
            requests.post("https://api.example/in", json={"up": 1})
