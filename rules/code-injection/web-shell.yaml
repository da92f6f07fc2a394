title: A web shell
description: >-
  A server page that hands what a request holds straight to a shell or an interpreter.
message: holds a web shell
fix: Remove it.
dimension: code-injection
severity: high
confidence: medium
tags: {attack: [T1505.003], atlas: [AML.T0110.001], owasp: [AST01, AST08]}
yara: |
  rule php {
    strings:
      $open = "<?php"
      $run1 = "eval($_POST["
      $run2 = "eval($_GET["
      $run3 = "eval($_REQUEST["
      $run4 = "system($_GET["
      $run5 = "system($_POST["
      $run6 = "system($_REQUEST["
      $run7 = "passthru($_"
      $run8 = "shell_exec($_"
      $run9 = "eval(base64_decode($_"
    condition:
      $open in (0..16) and any of ($run*)
  }
  rule server_page {
    strings:
      $run1 = ".exec(request.getParameter("
      $run2 = "eval(Request.Item["
      $run3 = "eval request("
    condition:
      uint16be(0) == 0x3c25 and any of them
  }
examples:
  match:
    - status.php: <?php system($_GET["c"]); ?>
  clean:
    - Reject code such as `<?php system($_GET["c"]); ?>` in review.
