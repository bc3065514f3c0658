"""The agent console's own words, in the person's language."""

from handrail.core.call import Call


def console_words(call: Call) -> dict[str, str]:
    return {
        "title": call.say("Agent console"),
        "about": call.say(
            "This stands in for an agent. It is scripted, no model is involved, and it never "
            "presses Confirm."
        ),
        "native": call.say("Calls go through this browser's WebMCP."),
        "direct": call.say("This browser has no WebMCP, so calls go straight to the page."),
        "journeys": call.say("Play a journey"),
        "next": call.say("Next step"),
        "open": call.say("Open the page for this step"),
        "stuck": call.say("That step did not work. The result says why."),
        "again": call.say("Start again"),
        "stop": call.say("End journey"),
        "catalog": call.say("Tools on this page"),
        "none": call.say("This page offers no tools."),
        "input": call.say("Input (JSON)"),
        "call": call.say("Call tool"),
        "result": call.say("Result"),
        "notJson": call.say("The input is not valid JSON."),
    }
