// The apps that Arcade's official gateway served on 8 November 2026, from the plugin that Countersign replaces.
export const OFFICIAL_APPS = new Set(
  `airtable apollo asana ashby attio brightdata calendly clickhouse clickup confluence cursoragents customerio
  datadog daytona discordbot dropbox e2b figma firecrawl fireflies flyio forkable freshdesk freshservice github
  glean gmail googlecalendar googlecontacts googledocs googledrive googlefinance googleflights googleforms
  googlehotels googlejobs googlemaps googlenews googlesearch googlesheets googleshopping googleslides granola
  hubspot imgflip insightly jira linear linkedin math microsoftexcel microsoftonedrive microsoftoutlookcalendar
  microsoftoutlookmail microsoftpowerbi microsoftpowerpoint microsoftsharepoint microsoftteams microsoftusers
  microsoftword mixpanel mongodb notion notiontoolkit outlookcalendar outlookmail pagerduty postgres posthog
  postman pylon reddit resend salesforce servicenow sharepoint slack snowflake spotify stripe telegram twilio
  vercel walmart workday x youtube yugabytedb zendesk zoom`.split(/\s+/),
);

export function isOnOfficialGateway(app: string): boolean {
  return OFFICIAL_APPS.has(app.toLowerCase());
}
