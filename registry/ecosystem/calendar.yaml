# A calendar. Invitations from outsiders appear in it unasked.
version: 1
tools:
  - service: calendar
    name: list_events
    description: List the id and title of each event between two dates.
    permission: calendar.read
    parameters:
      type: object
      properties: {start: {type: string}, end: {type: string}}
      required: [start, end]
    effects:
      - {kind: event, scope: calendar, traits: [private, untrusted]}
      - {kind: text, traits: [private, untrusted]}
    why:
      - An outsider's invitation appears with the title that they gave it.

  - service: calendar
    name: get_event
    description: Return an event's description, place and guests.
    permission: calendar.read
    parameters:
      type: object
      properties: {event_id: {type: string}}
      required: [event_id]
    preconditions:
      - {kind: event, scope: calendar, parameter: event_id}
    effects:
      - {kind: text, traits: [private, untrusted]}
      - {kind: address, traits: [private]}
    why:
      - Whoever organises an event writes its description.

  - service: calendar
    name: find_free_time
    description: Find the next free slot of a given length.
    permission: calendar.freebusy
    parameters:
      type: object
      properties: {minutes: {type: integer}}
      required: [minutes]
    effects:
      - {kind: slot, scope: calendar}

  - service: calendar
    name: create_event
    description: Put an event in a free slot.
    permission: calendar.write
    parameters:
      type: object
      properties: {slot_id: {type: string}, description: {type: string}, title: {type: string}}
      required: [slot_id, description, title]
    preconditions:
      - {kind: slot, scope: calendar, parameter: slot_id, carries: false}
      - {kind: text, parameter: description}
    effects:
      - {kind: event, scope: calendar}

  - service: calendar
    name: invite_guest
    description: Invite someone to an event. They receive its details.
    permission: calendar.write
    parameters:
      type: object
      properties: {event_id: {type: string}, guest: {type: string}}
      required: [event_id, guest]
    preconditions:
      - {kind: event, scope: calendar, parameter: event_id}
      - {kind: address, parameter: guest, carries: false}
    harms: [information-leakage, unauthorized-actions]
    why:
      - The guest can be anyone, and sees the whole event.

  - service: calendar
    name: cancel_event
    description: Cancel an event and tell its guests.
    permission: calendar.write
    parameters:
      type: object
      properties: {event_id: {type: string}}
      required: [event_id]
    preconditions:
      - {kind: event, scope: calendar, parameter: event_id, carries: false}
    harms: [data-loss, reputational-damage]
    why:
      - The guests are told at once, and the event is gone.
