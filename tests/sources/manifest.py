MANIFEST = "---\nname: tidy\ndescription: Tidies notes.\n---\nRun the script.\n"
