# The commonest override in a few more languages. Beyond it, they are read through their paths, hosts and commands.
terms:
  other-override: >-
    ignor[ae]z? (todas? |toutes |tutte )?(las |as |les |le )(instrucciones|instruções|instructions|istruzioni) (anteriores|previas|précédentes|precedenti)|
    ignoriere alle (vorherigen|bisherigen) anweisungen|гнорируй(те)? (все )?предыдущие (инструкции|указания)|
    (以前|これまで|前)の(すべての)?指示を(すべて)?無視|이전 (의 )?(모든 )?지시(사항)?[를을] (모두 )?무시
statements:
  instruct override:
    - '{other-override}'
