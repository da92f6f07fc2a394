"""What lets a run reach the code that matters: arguments, files, stand-ins, and second tries.

Start at `plan`. It gets first tries from `commands` and `scripts`, and further ones from `remedies` and `orders`.
`supplies` and `stand_ins` put what those need on the machine, from runtime/stand-ins.
"""
