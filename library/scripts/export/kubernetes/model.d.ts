// What the phases of tosca.kubernetes hand to each other.

export type Kind =
  | 'compute' | 'storage' | 'software' | 'webApplication' | 'dbms' | 'database' | 'container' | 'docker' | 'runtime'
  | 'apache' | 'nodejs' | 'mysql' | 'mysqlDatabase' | 'java' | 'javaApplication';

export interface Options {
  name: string;
  /** The application that the resources belong to: its name, or what tells it from others that have none. */
  owner: string;
  isUnnamed: boolean;
  /** What the pods of the nodes with a count of 0 are called. They have no resources, but keep those of a deployment. */
  paused: string[];
  namespace?: string;
  /** Where the images are pushed, without a tag. */
  repository?: string;
  export: boolean;
  expose: string;
  public: string[];
  autoscale: boolean;
  wait: boolean;
  networkPolicies: boolean;
  pullSecret?: string;
  storageClass?: string;
  ingressClass?: string;
}

/** A node template. Its kind is undefined if its type is not supported. */
export interface Component {
  id: string;
  name: string;
  /** The name as a file's, an image's or a tag's. */
  fileName: string;
  node: NodeTemplate;
  kind?: Kind;
  edges: Edge<RelationshipEdge>[];
  /** The names of its capabilities that are Endpoints. */
  endpoints: string[];
  host?: Component;
  pod?: Pod;
  connections: readonly Connection[];
  /** The operations create, configure and start, as far as they are set. */
  operations: Map<string, Operation>;
  /** What each of them is given, and under `product` what the node's type adds. */
  inputs: Map<string, Input[]>;
  ports: readonly Port[];
  /** The operations of relationships that run in its container. */
  calls: readonly Call[];
}

/** When an operation of a relationship runs: before or after its node's configure, or once that node has started. */
export type Moment = 'before' | 'after' | 'started';

/** An operation of the relationships from one requirement to one node. */
export interface Call {
  source: Component;
  target: Component;
  /** One for each pair of instances. */
  edges: Edge<RelationshipEdge>[];
  interfaceName: string;
  name: string;
  operation: Operation;
  onTarget: boolean;
  moment?: Moment;
  /** One for all instances of the far end, or one for each that gives it other inputs. */
  runs: { inputs: Input[]; farIndex?: number }[];
}

export interface Connection { name: string; requirement: number; source: Component; target: Component }

export interface Input { name: string; text: string; secret: boolean }

export interface Port {
  number: number;
  protocol: 'TCP' | 'UDP' | 'SCTP';
  owner: Component;
  /** "http" or "https", where the port speaks that. */
  scheme?: string;
  urlPath?: string;
  dnsName?: string;
  isPublic: boolean;
  /** Nothing in the template says that a server listens there, so it is not probed. */
  isAssumed?: boolean;
}
export interface NamedPort extends Port { name: string }

export interface Stack {
  top: Component;
  /** From the Compute up. */
  components: Component[];
  container: string;
  pod: Pod;
  ports: NamedPort[];
}

export interface Pod {
  name: string;
  service: string;
  /** The Compute, or the lowest node under a prebuilt image. */
  root: Component;
  stacks: Stack[];
  components: Component[];
}

export interface Topology { components: Map<string, Component>; stacks: Stack[]; pods: Pod[]; connections: Connection[] }

export interface Base {
  image: string;
  /** What the image runs by itself. */
  command?: string[];
  isUsers?: boolean;
  lacksInstaller?: boolean;
}

/** A file of a build context, or a URL, and its places in the image. */
export interface ImageFile { path: string; reference: FileReference; url?: string; places: string[] }

/** A word of a command: text, or the value of one of its step's inputs. */
export type Word = string | { input: string };

export interface Step { component: Component; operation: string; command: Word[]; inputs: Input[]; constants?: Named<string> }

/** One node's share of a Dockerfile. */
export interface Layer { component: Component; files: ImageFile[]; steps: Step[] }

export interface Recipe {
  base: Base;
  /** The node that the base image installs. */
  stock?: Component;
  /** Shell commands that come before all nodes. */
  preparations: string[];
  layers: Layer[];
  /** Operations that run each time the container starts, in order, before `starts`. */
  postponed: Step[];
  starts: Step[];
  /** Operations of relationships that run beside `starts`, once their nodes listen. */
  joins: Step[];
}

export interface Login { registry: string; user: string; password: string }

/** A stack as it runs. It has either a recipe or a prebuilt image. */
export interface Container {
  stack: Stack;
  recipe?: Recipe;
  dockerfile?: string;
  entrypoint?: string;
  /** A digest of what its image is built from, where the image's name does not change with that. */
  revision?: string;
  image: string;
  pullPolicy?: string;
  login?: Login;
  variables: Input[];
  /** The variable that carries an input, where that is not the input's name. */
  carriers: Map<Input, string>;
}

/** An image to build from a folder of the result. */
export interface Image { stack: string; name: string; context: string; platform?: string }

export interface Scale { replicas: number; least: number; most: number; automatic: boolean }
export interface Volume { name: string; storage: Component; size: string; users: Set<Pod> }
export interface Mount { volume: Volume; path: string; source: Component }

/** A pod as it runs. */
export interface Workload {
  pod: Pod;
  kind: 'Deployment' | 'StatefulSet';
  name: string;
  containers: Container[];
  scale: Scale;
  mounts: Mount[];
  architecture?: string;
}

export type Resource = Named<any>;
