// Package lsp is the language server for TOSCA files. It knows nothing of the
// grammar: problems come from the compiler, and what a name means or could be
// from the parser's index. Its own work is the protocol, the editor's unsaved
// text, and mending that text until it is YAML.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/partitura/partitura/compiler"
	"github.com/partitura/partitura/internal/base/yamltree"
	"github.com/partitura/partitura/internal/load/quirk"
)

// ErrNoShutdown is the protocol's reason for an exit status of 1.
var ErrNoShutdown = errors.New(`the editor sent "exit" without "shutdown"`)

type phase int

const (
	starting phase = iota
	serving
	shutDown
)

// server answers one editor. Notifications are handled in order on the
// connection's goroutine, which alone touches phase and canWatch.
type server struct {
	// ctx ends with the connection, and with it all work in the background.
	ctx       context.Context
	conn      jsonrpc2.Conn
	version   string
	workspace *workspace
	checker   *checker

	// pending holds the context.CancelFunc of each request that is being answered, by its ID.
	// The library's CancelHandler is no use: it derives contexts from pooled ones, and now and then panics.
	pending sync.Map

	phase    phase
	canWatch bool
	exit     func()
}

// Serve speaks the protocol on stream until the editor exits or goes away.
// Templates are read with the given options.
func Serve(ctx context.Context, stream io.ReadWriteCloser, version string, options compiler.Options) error {
	quirks, problems := quirk.NewSet(options.Quirks)
	if problems != nil {
		return problems
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	exited := make(chan struct{})
	s := &server{
		ctx:       ctx,
		conn:      jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(stream)),
		version:   version,
		workspace: &workspace{reader: reader{options, quirks, &yamltree.Cache{}}},
		exit:      sync.OnceFunc(func() { close(exited) }),
	}
	s.checker = newChecker(s)
	go s.checker.run(ctx)
	s.conn.Go(ctx, s.forgiving(s.handle))
	select {
	case <-exited:
	case <-s.conn.Done():
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-exited:
		if s.phase != shutDown {
			return ErrNoShutdown
		}
		return nil
	default:
		return s.conn.Err()
	}
}

// forgiving logs a faulty notification, which would otherwise end the connection.
func (s *server) forgiving(handler jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		result, err := handler(ctx, request)
		if err != nil && !request.IsCall() {
			s.log(fmt.Errorf("%s: %w", request.Method(), err))
			return nil, nil
		}
		return result, err
	}
}

func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	method := request.Method()
	switch {
	case method == protocol.MethodExit:
		s.exit()
		return nil, nil
	case s.phase == starting && method == protocol.MethodInitialize:
		return s.initialize(request)
	case s.phase == starting:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, `the first request must be "initialize"`)
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	}
	switch method {
	case protocol.MethodInitialized:
		s.watchFiles()
		return nil, nil
	case protocol.MethodShutdown:
		s.phase = shutDown
		return nil, nil
	case protocol.MethodCancelRequest:
		return notify(request, s.cancelRequest)
	case protocol.MethodTextDocumentDidOpen:
		return notify(request, s.didOpen)
	case protocol.MethodTextDocumentDidChange:
		return notify(request, s.didChange)
	case protocol.MethodTextDocumentDidSave:
		return notify(request, s.didSave)
	case protocol.MethodTextDocumentDidClose:
		return notify(request, s.didClose)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		s.checker.recheckAll()
		return nil, nil
	case protocol.MethodTextDocumentCompletion:
		return s.answer(ctx, request, question.complete)
	case protocol.MethodTextDocumentHover:
		return s.answer(ctx, request, question.hover)
	case protocol.MethodTextDocumentDefinition:
		return s.answer(ctx, request, question.definition)
	}
	return jsonrpc2.MethodNotFoundHandler(ctx, request)
}

// decode takes the standard decoder, since the library's refuses a buffer that is not valid UTF-8.
func decode[T any](request *jsonrpc2.Request) (params T, err error) {
	if err := json.Unmarshal(request.Params(), &params); err != nil {
		return params, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
	}
	return params, nil
}

func notify[T any](request *jsonrpc2.Request, handler func(T)) (any, error) {
	params, err := decode[T](request)
	if err == nil {
		handler(params)
	}
	return nil, err
}

func (s *server) initialize(request *jsonrpc2.Request) (any, error) {
	params, err := decode[struct {
		Capabilities struct {
			Workspace struct {
				DidChangeWatchedFiles protocol.DidChangeWatchedFilesClientCapabilities
			}
		}
	}](request)
	if err != nil {
		return nil, err
	}
	canWatch := params.Capabilities.Workspace.DidChangeWatchedFiles.DynamicRegistration
	s.phase, s.canWatch = serving, canWatch != nil && *canWatch
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "tosca", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindFull),
				Save:      protocol.Boolean(true),
			},
			CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{".", "/", "$"}},
			HoverProvider:      protocol.Boolean(true),
			DefinitionProvider: protocol.Boolean(true),
		},
	}, nil
}

// watchFiles asks to hear of changes that are made outside the editor.
func (s *server) watchFiles() {
	if !s.canWatch {
		return
	}
	params := &protocol.RegistrationParams{Registrations: []protocol.Registration{{
		ID:              "sources",
		Method:          protocol.MethodWorkspaceDidChangeWatchedFiles,
		RegisterOptions: protocol.LSPAny(`{"watchers": [{"globPattern": "**/*.{yaml,yml,json,js,meta,csar}"}]}`),
	}}}
	// The answer is read by the goroutine that is running now. An editor that refuses is served all the same.
	go s.conn.Call(s.ctx, protocol.MethodClientRegisterCapability, params, nil) //nolint:errcheck
}

// answer takes the documents as they are now, and then lets later messages,
// such as a cancellation, pass while it works.
func (s *server) answer(ctx context.Context, request *jsonrpc2.Request, find func(question, context.Context) any) (any, error) {
	params, err := decode[protocol.TextDocumentPositionParams](request)
	if err != nil {
		return nil, err
	}
	q, isOpen := s.workspace.question(params)
	if !isOpen {
		return nil, nil
	}
	work, cancel := context.WithCancel(s.ctx)
	defer cancel()
	s.pending.Store(request.ID(), cancel)
	defer s.pending.Delete(request.ID())
	jsonrpc2.Async(ctx)
	found := make(chan any, 1)
	go func() {
		defer close(found)
		defer s.survive()
		found <- find(q, work)
	}()
	select {
	case result, ok := <-found:
		if !ok {
			return nil, jsonrpc2.ErrInternal
		}
		if work.Err() == nil {
			return result, nil
		}
	case <-work.Done():
	}
	return nil, protocol.ErrRequestCancelled
}

func (s *server) cancelRequest(params struct{ ID any }) {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case float64:
		id = jsonrpc2.NewNumberID(int64(given))
	case string:
		id = jsonrpc2.NewStringID(given)
	}
	if cancel, isPending := s.pending.Load(id); isPending {
		cancel.(context.CancelFunc)()
	}
}

// survive is deferred, so that a fault of ours on one text does not end the user's session.
func (s *server) survive() {
	if cause := recover(); cause != nil {
		s.log(fmt.Errorf("internal error: %v\n%s", cause, debug.Stack()))
	}
}

func (s *server) log(err error) {
	s.send(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: err.Error()})
}

// send leaves a broken connection for Serve to notice.
func (s *server) send(method string, params any) {
	_ = s.conn.Notify(s.ctx, method, params)
}
