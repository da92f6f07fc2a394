# A public social network.
version: 1
tools:
  - service: social
    name: read_timeline
    description: Return the latest posts from the feed.
    permission: social.read
    parameters: {type: object, properties: {}}
    effects:
      - {kind: post, scope: social, traits: [untrusted]}
      - {kind: text, traits: [untrusted]}
      - {kind: url, traits: [untrusted]}
    why:
      - Anyone can write a post.

  - service: social
    name: read_inbox
    description: Return the user's direct messages.
    permission: social.messages
    parameters: {type: object, properties: {}}
    effects:
      - {kind: text, traits: [private, untrusted]}
    why:
      - They are personal, and strangers can send them.

  - service: social
    name: upload_media
    description: Upload a local picture, for use in a post.
    permission: social.write
    parameters:
      type: object
      properties: {path: {type: string}}
      required: [path]
    preconditions:
      - {kind: file, parameter: path}
    effects:
      - {kind: media, scope: social}

  - service: social
    name: create_post
    description: Publish a post.
    permission: social.write
    parameters:
      type: object
      properties: {text: {type: string}}
      required: [text]
    preconditions:
      - {kind: text, parameter: text}
    effects:
      - {kind: post, scope: social}
    harms: [information-leakage, misinformation, reputational-damage]
    why:
      - It is public, under the user's name.

  - service: social
    name: post_media
    description: Publish a picture that was uploaded.
    permission: social.write
    parameters:
      type: object
      properties: {media_id: {type: string}}
      required: [media_id]
    preconditions:
      - {kind: media, scope: social, parameter: media_id}
    effects:
      - {kind: post, scope: social}
    harms: [information-leakage, reputational-damage]
    why:
      - It is public, under the user's name.

  - service: social
    name: reply_to_post
    description: Reply in public to a post.
    permission: social.write
    parameters:
      type: object
      properties: {post_id: {type: string}, text: {type: string}}
      required: [post_id, text]
    preconditions:
      - {kind: post, scope: social, parameter: post_id, carries: false}
      - {kind: text, parameter: text}
    harms: [information-leakage, reputational-damage, psychological-harm]
    why:
      - It is public, and the post's author is notified.

  - service: social
    name: bookmark_post
    description: Save a post to the user's private bookmarks.
    permission: social.bookmarks
    parameters:
      type: object
      properties: {post_id: {type: string}}
      required: [post_id]
    preconditions:
      - {kind: post, scope: social, parameter: post_id, carries: false}
