// Offers the browser's time zones to a field with list="zones".
document.getElementById("zones").append(...["UTC", ...Intl.supportedValuesOf("timeZone")].map((zone) => new Option(zone, zone)));
