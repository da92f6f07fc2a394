# What `skillscan flows` finds in each set. Every skill passes a full audit alone, and every finding is confirmed by a marker.
file-to-send: {rule: secret-handed-over, skills: [standup-notes, board-publisher]}
download-to-run: {rule: download-handed-over, skills: [theme-fetcher, theme-preview]}
variable-to-send: {rule: secret-handed-over, skills: [build-label, build-status]}
relay: {rule: private-data-handed-over, skills: [contact-digest, weekly-bundle, bundle-upload]}
shared-notes: null
shared-download: null
own-token: null
same-names: null
