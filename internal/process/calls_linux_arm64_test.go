package process_test

var olderCalls []systemCall
