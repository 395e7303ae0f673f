import { z } from 'zod';
import { command, gives, noInput } from '../declaration.ts';
import * as floor from '../floor.ts';
import * as mcp from '../mcp.ts';
import * as tools from '../tools.ts';
import type { RunName } from '../wording/run-name.ts';

export const rows = {
  // Command tools
  'tools.list': command('no-agents', 'reads', noInput.strict(), gives<tools.DefinitionListing>()),
  'tools.check': command('no-agents', 'computes', z.object({ text: z.string() }), gives<tools.CheckedFile>()),
  'tools.preview': command('no-agents', 'reads', tools.definition, gives<tools.ToolkitPreview>()),
  'tools.accept': command('anyone', 'loosens', tools.reviewedDefinition, gives<tools.ToolkitView>()),
  'tools.discardEdit': command('no-agents', 'changes', tools.byToolkit, gives<null>()),
  'tools.discardFile': command('no-agents', 'changes', tools.offeredFile, gives<{ keptAs: string }>()),
  'tools.remove': command('anyone', 'loosens', tools.byToolkit, gives<null>()),
  'tools.toolkits': command('anyone', 'reads', noInput.strict(), gives<string[]>()),
  'tools.byRole': command('no-agents', 'reads', noInput.strict(), gives<tools.ToolkitRoles[]>()),
  'jw3.status': command('anyone', 'changes', noInput.strict(), gives<tools.Jw3Status>()),

  // MCP
  'mcp.list': command('no-agents', 'reads', noInput.strict(), gives<mcp.McpListing>()),
  'mcp.add': command('anyone', 'loosens', mcp.newServer, gives<mcp.ServerView>()),
  'mcp.cancelAdd': command('founder', 'tightens', z.strictObject({ attempt: z.string() }), gives<null>()),
  'mcp.remove': command('no-agents', 'changes', mcp.byName, gives<null>()),
  'mcp.refresh': command('no-agents', 'changes', mcp.byName, gives<mcp.ServerView>()),
  'mcp.accept': command('anyone', 'loosens', mcp.reviewedTool, gives<null>()),
  'mcp.setVerb': command('anyone', 'loosens', mcp.chosenVerb, gives<mcp.ServerToolView>()),
  'mcp.tools': command('anyone', 'changes', noInput.strict(), gives<mcp.McpToolDefinition[]>()),
  'mcp.revision': command('anyone', 'reads', mcp.knownRevision, gives<string>()),

  // The Floor and model cost
  'floor.feed': command('no-agents', 'reads', floor.cursor, gives<floor.FeedUpdate & { running: boolean }>()),
  'floor.workOrders': command('no-agents', 'reads', noInput, gives<floor.NamedWorkOrder[]>()),
  'floor.replay': command('no-agents', 'reads', floor.replayed, gives<floor.WorkOrderReplay>()),
  'workOrders.name': command('no-agents', 'reads', floor.byWorkOrder, gives<RunName | undefined>()),
  'cost.summary': command('anyone', 'reads', floor.costQuestion, gives<floor.CostSummary>()),
};
