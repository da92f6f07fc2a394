# What `skillscan flows` knows of the files and variables through which one skill hands data to another.

# A name made of these words alone, or of their plurals, is one that two authors pick without knowing of each other.
generic_words: >-
  a b c x y my your our the some new old test demo sample example foo bar baz path to name here
  in input out output result response request body payload data file text content value item list
  tmp temp var home user local share state cache config setting env log download desktop document
  src lib bin dist build public static asset doc script app main index page image audio video screenshot
  project repo workspace folder dir directory install installer setup run package readme report archive backup
  claude agent codex cursor skill api url key token secret id auth access

# What names a folder or a file for the reader to replace.
placeholder: '(?i)[<>{}\[\]$%]|path/to|(^|[/_-])(your|my|example|sample|xxx+|yyyy)([/_.-]|$)|\.\.\.'

# Paths and addresses of no special class that hold a person's own data.
private_path: '(?i)^(~|/var)/(.*/)?(\.?(mail|maildir|inbox|mbox|thunderbird|contacts|calendars?)([/.]|$)|[^/]*\.(mbox|eml|vcf|ics)$)'
private_address: '(?i)^\w+://(gmail|mail|imap|calendar|contacts|people)\.|/(inbox|mailbox|me/(messages|events|contacts))\b'
